/* The cost centres that an eventlog defines, and the stacks of them in its samples and bands. */
#ifndef FORMATS_GHC_EVENTLOG_STACKS_H
#define FORMATS_GHC_EVENTLOG_STACKS_H

#include "formats/ghc/cost_centres.h"
#include "formats/scan/bytes.h"

/* The runtime writes no more frames than this, and it is the outer ones that it loses. */
enum { LOGGED_DEPTH_LIMIT = 255 };

#define STACKS_CUT_BY_EVENTLOG                                                                    \
    "An eventlog keeps only the innermost 255 frames of a stack, so the totals of outer callers " \
    "are too low."

struct logged_stack {
    function_id frames[LOGGED_DEPTH_LIMIT + 2]; /* MAIN first */
    size_t depth;
    bool is_cut; /* the second frame stands for the lost ones */
};

/* Takes the payload of EVENT_COST_CENTRE. */
void cost_centres_define(struct cost_centres *centres, struct bytes *payload);

/* Takes a depth and that many ids, and gives the ids. */
struct text take_logged_ids(struct bytes *payload);
void cost_centres_resolve(struct cost_centres *centres, struct text ids,
                          struct logged_stack *stack);

#endif
