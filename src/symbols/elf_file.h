/* An ELF file, mapped into memory so that only the pages that are asked about are ever read.
 * Without libelf none opens. A zeroed one is closed, and has no sections. */
#ifndef SYMBOLS_ELF_FILE_H
#define SYMBOLS_ELF_FILE_H

#include "symbols/binary.h"

#if defined HAVE_LIBELF && defined HAVE_LIBDW
#define HAVE_DWARF 1
#endif

struct elf_segment {
    uint64_t offset, address, size;
};

struct elf_file {
    struct Elf *elf; /* NULL if it is closed */
    char *path;      /* NULL for a file that was only ever in memory */
    struct build_id build_id;
    struct binary_target target;
    VEC(struct elf_segment) segments; /* those that are loaded, the executable ones first */
    uint64_t code_start;              /* the lowest address of an instruction */
    uint64_t entry;                   /* where a process starts in it, or 0 */
    bool has_symbol_table;            /* the full one, which strip removes */
    bool has_compressed_sections;
    VEC(char *) inflated; /* see elf_inflate.h */
    int descriptor;       /* or -1 */
    char *image;          /* the bytes of a file in memory */
};

/* BINARY_FOUND, or why the file stays closed. */
enum binary_status elf_file_open(struct elf_file *file, const char *path);
/* The library that the running kernel has put in this process. */
bool elf_file_open_own_vdso(struct elf_file *file);
/* The same file again. Only for one that has DWARF, as the others' descriptors are closed. */
bool elf_file_open_twin(struct elf_file *file, const struct elf_file *original);
/* MiniDebugInfo: a compressed file of symbols inside a stripped one. */
bool elf_file_open_embedded(struct elf_file *file, const struct elf_file *outer);
void elf_file_close(struct elf_file *file);

/* Whether the section is there with its contents, which a separate debug file mostly lacks. */
bool elf_file_has(const struct elf_file *file, const char *section);
/* The contents as they are stored; empty if there are none. */
struct text elf_file_section(const struct elf_file *file, const char *section);
struct text elf_file_bytes(const struct elf_file *file);

bool elf_file_has_dwarf(const struct elf_file *file);

/* Makes a section look empty to libdw, which inflates every one that it knows of. */
void elf_file_hide(const struct elf_file *file, const char *section);

#endif
