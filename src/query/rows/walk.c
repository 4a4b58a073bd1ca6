#include "query/rows/walk.h"

void walk_start(struct walk *walk, struct rows *rows, const struct order *order,
                const struct threshold *threshold)
{
    *walk = (struct walk){.rows = rows,
                          .order = *order,
                          .threshold = *threshold,
                          .row = ROW_ROOT,
                          .chain = chain_of_one(ROW_ROOT)};
}

static void descend(struct walk *walk)
{
    const size_t first = walk->listed.count;
    const size_t count =
        rows_list(walk->rows, walk->chain.last, &walk->order, &walk->threshold, &walk->listed);

    walk->cut += walk->listed.count - first - count;
    walk->listed.count = first + count;
    vec_push(&walk->levels, (struct walk_level){walk->row, first, first});
}

bool walk_next(struct walk *walk)
{
    descend(walk);

    /* Climbs out of each level that has no row left. */
    while (vec_last(&walk->levels)->next == walk->listed.count) {
        const struct walk_level done = walk->levels.at[--walk->levels.count];
        walk->listed.count = done.first;
        if (done.parent == ROW_ROOT)
            return false;
        rows_forget(walk->rows, done.parent);
    }

    walk->row = walk->listed.at[vec_last(&walk->levels)->next++];
    walk->chain = chain_of_one(walk->row);
    if (walk->folds_chains)
        walk->chain = chain_from(walk->rows, walk->row, walk->threshold.metric, NULL, NULL);
    walk->saw_depth_limit |= rows_is_cut(walk->rows, walk->row);
    walk->depth = walk->levels.count - 1;
    return true;
}

void walk_stop(struct walk *walk)
{
    vec_free(&walk->listed);
    vec_free(&walk->levels);
}
