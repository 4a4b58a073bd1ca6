/* Capstone, loaded when it is first needed. The system has to relocate its large tables, which
 * would add a third to the time of a report on a small profile. */
#ifndef SYMBOLS_CAPSTONE_LIBRARY_H
#define SYMBOLS_CAPSTONE_LIBRARY_H

#include "base/error.h"

#include <capstone.h>

#define CAPSTONE_FUNCTIONS(ROW) \
    ROW(cs_open)                \
    ROW(cs_option)              \
    ROW(cs_malloc)              \
    ROW(cs_disasm_iter)         \
    ROW(cs_insn_group)          \
    ROW(cs_free)                \
    ROW(cs_close)

struct capstone_library {
#define POINTER(name) __typeof__(name) *(name);
    CAPSTONE_FUNCTIONS(POINTER)
#undef POINTER
};

/* The library stays loaded, so a later call is quick. */
bool capstone_library_load(struct capstone_library *library, struct error *error);

#endif
