/* The names of a binary's functions, by address. A zeroed table is empty. */
#ifndef SYMBOLS_SYMBOL_TABLE_H
#define SYMBOLS_SYMBOL_TABLE_H

#include "base/arena.h"
#include "base/map.h"

struct symbol {
    uint64_t address, size; /* the size is 0 where it is not known */
    const char *name;
    const char *file; /* for a local symbol, the source file's name without its folder; or NULL */
};

#endif
