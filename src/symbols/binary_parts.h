/* What a binary is made of, for the files of this folder. */
#ifndef SYMBOLS_BINARY_PARTS_H
#define SYMBOLS_BINARY_PARTS_H

#include "symbols/dwarf/debug_info.h"
#include "symbols/unwind_rules.h"

struct binary {
    enum binary_status status;
    enum alias_choice aliases;

    struct elf_file file;
    struct elf_file debug_file; /* open only if `file` has no DWARF of its own */
    struct elf_file embedded_file;

    bool has_read_symbols;
    struct symbol_table symbols;
    struct debug_info *debug_info;
    struct unwind_rules unwind_rules;
};

#endif
