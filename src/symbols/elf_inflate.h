/* Inflates the compressed sections of an ELF file, in libelf's place. libelf takes one at a time
 * with zlib, and older versions refuse those that zstd has packed. For the 310 MB of HotSpot's
 * DWARF it needs 1.8 s, and this 0.7 s with ISA-L on two cores. */
#ifndef SYMBOLS_ELF_INFLATE_H
#define SYMBOLS_ELF_INFLATE_H

#include "symbols/elf_file.h"

/* From then on libelf gives their plain contents. A damaged section is left as it was. */
void elf_inflate_sections(struct elf_file *file);

#endif
