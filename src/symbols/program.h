/* The executable that wrote a gmon.out file, which itself holds only addresses. */
#ifndef SYMBOLS_PROGRAM_H
#define SYMBOLS_PROGRAM_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"

/* As in gprof, a symbol owns every address up to the next one, whatever its size. */
struct symbol {
    uint64_t address, size; /* the size is 0 where it is not known */
    const char *name;
    const char *file;   /* may be NULL */
    const char *folder; /* what a relative `file` starts from; may be NULL */
    uint32_t line;      /* may be 0 */
    bool wanted;        /* set by the caller, for program_find_lines() */
};

/* Writes "file:line", or as much of that as is known. */
void symbol_add_location(struct buffer *out, const struct symbol *symbol);

/* The strings last until it is closed. */
struct program {
    VEC(struct symbol) symbols; /* by address, one for each */
    uint64_t text_end;          /* the address of `etext`, or 0 */
    unsigned pointer_size;
    bool big_endian;
    int descriptor;
    struct Elf *elf;
    struct Dwarf *dwarf;
};

/* It must be closed even if this fails. */
bool program_open(struct program *program, const char *path, struct error *error);
void program_close(struct program *program);

/* The index of the symbol that owns an address, or NO_ID. */
uint32_t program_symbol_at(const struct program *program, uint64_t address);

/* Gives the wanted symbols their files and lines, where there is debugging information. */
void program_find_lines(struct program *program);
void program_forget_lines(struct program *program);

#endif
