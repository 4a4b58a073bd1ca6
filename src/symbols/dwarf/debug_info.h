/* A binary's DWARF: the functions, inlined or not, and the source lines at an address.
 * A run touches little of a large program, so everything is indexed when it is first asked about:
 * the ranges of the units, then the functions of one unit, then the inlined calls of one function.
 */
#ifndef SYMBOLS_DWARF_DEBUG_INFO_H
#define SYMBOLS_DWARF_DEBUG_INFO_H

#include "symbols/elf_file.h"

struct debug_info;

/* NULL if the file is closed, or there is no libdw. The other functions accept NULL.
 * The file and the symbols must outlast it, and the symbols be there before frames are asked for.
 */
struct debug_info *debug_info_open(const struct elf_file *file, const struct symbol_table *symbols,
                                   const char *symfs);
void debug_info_close(struct debug_info *info);

/* As binary_frames_at(). */
void debug_info_frames_at(struct debug_info *info, uint64_t address, source_frames *frames);
/* The line of the function that starts at an address. */
struct source_place debug_info_entry_place(struct debug_info *info, uint64_t address);

/* NULL if the file has none. */
struct Dwarf *debug_info_dwarf(struct debug_info *info);

#endif
