/* A chain is a line of frames in a call tree that only pass their cost on. For people it is one
 * row, which names its ends and has the last frame's children:
 *
 *     100  start                  100  start > 2 frames > main
 *     100    init                  70    parse
 *      99      call                29    draw
 *      99        main
 *      70          parse
 *      29          draw
 *
 * Little is lost from sight: no frame of a chain spends more than 3% of its total itself or in its
 * other calls, and the last still has nine tenths of the first one's total. */
#ifndef QUERY_ROWS_CHAINS_H
#define QUERY_ROWS_CHAINS_H

#include "query/compare/change.h"

/* A row that starts no chain is its own last frame, and has a length of 1. */
struct chain {
    row_id first, last;
    uint32_t length;
};

static inline struct chain chain_of_one(row_id row)
{
    return (struct chain){row, row, 1};
}

/* The child to which a row passes on its cost, or ROW_ROOT. */
row_id chain_successor(struct rows *rows, row_id row, metric_id metric);

/* The chain that starts at a row. It ends before any frame that `may_join`, if given, refuses. */
struct chain chain_from(struct rows *rows, row_id first, metric_id metric,
                        bool (*may_join)(void *context, row_id row), void *context);

/* A self cost is that of all the frames together. Totals and counts are the first frame's. */
struct change chain_change(struct rows *rows, struct chain chain, metric_id metric,
                           enum field field);

/* The same with its margin. */
struct change chain_tested_change(struct rows *rows, struct chain chain, metric_id metric,
                                  enum field field);

#endif
