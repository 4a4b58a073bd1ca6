/* Adds an ELF file's functions to the candidates of a symbol table. The file must stay open. */
#ifndef SYMBOLS_ELF_SYMBOLS_H
#define SYMBOLS_ELF_SYMBOLS_H

#include "symbols/elf_file.h"

/* From the fullest table that the binary or its debug file has. A stripped binary may hold a
 * compressed one, for which `embedded` is opened. */
void elf_symbols_add(struct symbol_table *table, const struct elf_file *binary,
                     const struct elf_file *debug, struct elf_file *embedded,
                     enum alias_choice choice);

/* The stubs through which a binary calls into libraries, as "NAME@plt". */
void elf_symbols_add_stubs(struct symbol_table *table, const struct elf_file *binary);

#endif
