/* The cost centres that an eventlog defines, and the stacks of them in its samples and bands. */
#ifndef FORMATS_GHC_EVENTLOG_STACKS_H
#define FORMATS_GHC_EVENTLOG_STACKS_H

#include "formats/ghc/cost_centres.h"
#include "formats/scan/bytes.h"

/* The runtime writes no more frames than this, and it is the outer ones that it loses. */
enum { LOGGED_DEPTH_LIMIT = 255 };

enum { ID_BYTES = 4 };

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

static inline size_t logged_id_count(struct text ids)
{
    return ids.length / ID_BYTES;
}

static inline bool logged_ids_are_cut(struct text ids)
{
    return logged_id_count(ids) == LOGGED_DEPTH_LIMIT;
}

/* Level 0 is the outermost. The log has the ids innermost first, and leaves out MAIN. */
static inline uint32_t logged_id(struct text ids, size_t level)
{
    struct bytes id = bytes_of((struct text){text_end(ids) - (level + 1) * ID_BYTES, ID_BYTES});
    return (uint32_t)bytes_big_endian(&id, ID_BYTES);
}

void cost_centres_resolve(struct cost_centres *centres, struct text ids,
                          struct logged_stack *stack);

#endif
