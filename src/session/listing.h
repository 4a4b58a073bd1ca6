/* A function's instructions with their costs, and between them the source lines that they are for.
 * An inlined function has no code of its own, so it is listed within those that it is part of. */
#ifndef SESSION_LISTING_H
#define SESSION_LISTING_H

#include "session/recorded_code.h"
#include "session/source_costs.h"

enum listing_kind {
    LISTING_SYMBOL,  /* the start of a compiled function */
    LISTING_LINE,    /* a line of that function */
    LISTING_INLINED, /* the innermost line of what was inlined on that line */
    LISTING_INSTRUCTION
};

struct listing_row {
    enum listing_kind kind;
    const char *text;          /* an instruction or a symbol's name */
    struct source_place place; /* for an instruction, its innermost line */
    uint64_t address;
    struct cost cost; /* of all the samples there, in whichever inlined function */
};

/* A zeroed one is empty. */
struct listing {
    VEC(struct listing_row) rows;
    id_vec hottest; /* the rows at which the function itself has a cost, the costliest first */
    size_t symbols_left_out;
    bool is_estimate;
    bool may_be_rebuilt; /* the program is newer than the profile */
    struct arena strings;
};

/* Fills an empty listing, which is to be freed even if this fails. It points into `code`. */
bool listing_make(struct listing *listing, struct recorded_code *code, struct source_costs *costs,
                  function_id function, struct error *error);
void listing_free(struct listing *listing);

#endif
