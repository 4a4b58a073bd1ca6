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

/* Several symbols may have one address, and each tool has its way of choosing among them. */
enum alias_choice {
    ALIAS_AS_PERF,  /* a symbol with no size is also made to reach the next one */
    ALIAS_AS_GPROF, /* sizes stay as they are */
    ALIAS_LATEST    /* a JIT reuses the memory of code that it has thrown away */
};

enum symbol_binding { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL };

struct symbol_candidate {
    struct symbol symbol;
    uint64_t limit; /* how far it can reach if it has no size: the end of its section */
    enum symbol_binding binding;
    bool is_function; /* and not a mere label */
};

struct symbol_table {
    VEC(struct symbol) symbols;              /* by address, one for each */
    VEC(struct symbol_candidate) candidates; /* until the table is settled */
    struct arena names;                      /* for the names that no open file holds */
    uint64_t text_end;                       /* the address of `etext`, or 0 */
};

/* Makes the symbols from the candidates, once they have all been added. */
void symbol_table_settle(struct symbol_table *table, enum alias_choice choice);
void symbol_table_free(struct symbol_table *table);

/* The index of the last symbol that starts at or before an address, or NO_ID. */
uint32_t symbol_table_before(const struct symbol_table *table, uint64_t address);
/* The symbol whose size covers an address, or NULL. */
const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address);

#endif
