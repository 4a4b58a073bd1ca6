/* One pass over every listed row of a view, in preorder. The rows are used up by it. */
#ifndef QUERY_ROWS_WALK_H
#define QUERY_ROWS_WALK_H

#include "query/rows/chains.h"
#include "query/rows/order.h"

struct walk_level {
    row_id parent;
    size_t first, next; /* in walk.listed */
};

struct walk {
    struct rows *rows;
    struct order order;
    struct threshold threshold;
    bool folds_chains;  /* may be set before the first step */
    row_id row;         /* the current one */
    struct chain chain; /* the frames that it stands for */
    size_t depth;       /* 0 for a top row */
    size_t cut; /* how many rows the threshold has left out so far, not counting those below them */
    bool saw_depth_limit; /* a row so far has had its callers left out */
    id_vec listed;
    VEC(struct walk_level) levels;
};

void walk_start(struct walk *walk, struct rows *rows, const struct order *order,
                const struct threshold *threshold);
bool walk_next(struct walk *walk);
void walk_stop(struct walk *walk);

#endif
