/* Hands a file to libdw. Distributions and Go compress their DWARF, and libdw needs all of it
 * inflated at once, which for the C library's takes 20 to 50 ms. So that is begun on another
 * thread, while samples are read. */
#ifndef SYMBOLS_DWARF_OPENING_H
#define SYMBOLS_DWARF_OPENING_H

#include "symbols/elf_file.h"

#include <pthread.h>

struct dwarf_opening {
    const struct elf_file *file;
    struct elf_file twin; /* the thread's own view of it, as libelf takes no locks */
    pthread_t thread;
    bool is_under_way, is_finished;
    struct Dwarf *dwarf;
};

/* Neither the opening nor the file may move until it is closed. */
void opening_start(struct dwarf_opening *opening, const struct elf_file *file);
/* NULL if the file has no DWARF. */
struct Dwarf *opening_finish(struct dwarf_opening *opening);
void opening_close(struct dwarf_opening *opening);

#endif
