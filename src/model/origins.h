/* The origins of a table's functions. names/origin.h has the rules. */
#ifndef MODEL_ORIGINS_H
#define MODEL_ORIGINS_H

#include "model/functions.h"
#include "names/origin.h"

/* Starts with `functions` set and the rest zero. */
struct origins {
    struct functions *functions;
    struct interner written; /* the names of the cost centres that have a span */
    uint32_t functions_read; /* for `written` */
    struct buffer symbol, module, name;
};

static inline bool function_is_haskell(struct functions *functions, function_id id)
{
    return function_at(functions, id)->flags & FUNCTION_COST_CENTRE ||
           function_is_haskell_symbol(functions, id);
}

/* Describes the origin of a generated function. Its strings last until the next call. */
enum generation origins_find(struct origins *origins, function_id id, struct function *origin);

/* The full name of a function's origin, until the next call. */
struct text origins_name(struct origins *origins, function_id id);

/* As function_label(), but a name of GHC's making is put in words, as in names/haskell_reading.h.
 * It lasts until the next call. */
struct text origins_readable_label(struct origins *origins, function_id id);

void origins_free(struct origins *origins);

#endif
