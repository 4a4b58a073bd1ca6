/* Source for the cost centres that GHC gives no span, as -fprof-late does to most. */
#ifndef SESSION_SOURCE_HASKELL_H
#define SESSION_SOURCE_HASKELL_H

#include "model/origins.h"
#include "session/source_texts.h"

/* One Haskell module of the profile, and its file. */
struct haskell_module {
    struct origins *origins;
    id_vec functions;
    struct text file;               /* from a span, or else guessed from the module's name */
    const struct source_text *text; /* may not have been found */
};

/* The module that a cost centre is in. */
struct haskell_module haskell_module_open(struct source_texts *texts, struct origins *origins,
                                          function_id function);
void haskell_module_close(struct haskell_module *module);

/* Where the programmer wrote the origin of one of the module's functions: orderP for $worderP1, or
 * revenue for revenue_go1. `name` is set to that. The span has no line if it is not found. */
struct span haskell_module_definition(const struct haskell_module *module, function_id function,
                                      struct buffer *name);

/* Whether a function is a cost centre of the program's own that has no span. */
bool haskell_lacks_span(const struct function *function);

/* What to show in place of such a cost centre. */
struct stand_in {
    function_id function; /* whose file it is */
    struct span span;
};

/* Its origin's definition; or else the first of `callers`, the nearest first, whose source can be
 * found; or else the top of its module's file. Writes a sentence that says which. */
struct stand_in haskell_stand_in(struct source_texts *texts, struct origins *origins,
                                 function_id function, const id_vec *callers, struct buffer *note);

#endif
