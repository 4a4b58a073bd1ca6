/* A file may ask for frames to be dropped, such as an allocator's, with everything they call. */
#ifndef FORMATS_PPROF_PRUNE_H
#define FORMATS_PPROF_PRUNE_H

#include "model/functions.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Zeroed, it drops nothing. */
struct pruner {
    pcre2_code *drop, *keep;
    pcre2_match_data *match;
    VEC(uint8_t) verdicts; /* by function */
    bool failed;           /* a pattern did not compile or was too costly; it then drops nothing */
};

/* Each pattern has to match a whole name. An empty one matches nothing. */
void pruner_start(struct pruner *pruner, struct text drop, struct text keep);

/* How many frames to leave out at the start of a stack that is given leaf first. */
size_t pruner_cut(struct pruner *pruner, struct functions *functions, const id_vec *stack);
void pruner_free(struct pruner *pruner);

#endif
