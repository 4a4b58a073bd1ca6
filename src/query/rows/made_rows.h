/* The common part of sources whose rows do not exist until their parent is opened. */
#ifndef QUERY_ROWS_MADE_ROWS_H
#define QUERY_ROWS_MADE_ROWS_H

#include "query/rows/rows.h"

struct made_row {
    row_id parent;
    function_id function;
    row_id first_child; /* NO_ID until the row is opened */
    uint32_t child_count;
    uint32_t depth;     /* 1 for a top row */
    uint32_t detail[2]; /* the source's own */
};

struct made_rows {
    struct rows rows;
    /* Calls made_rows_add() for each child. */
    void (*make_children)(struct made_rows *rows, row_id parent);
    struct made_row root;
    VEC(struct made_row) all;
    VEC(int64_t) amounts; /* one per metric for each row */
};

void *made_rows_create(size_t size, const struct rows_class *class, struct profile *profile,
                       enum view view, void (*make_children)(struct made_rows *, row_id));

/* The new row's amounts are 0. */
row_id made_rows_add(struct made_rows *rows, row_id parent, function_id function);

static inline int64_t *made_rows_amounts(const struct made_rows *rows, row_id row)
{
    return &rows->amounts.at[(size_t)row * rows->rows.profile->metrics.count];
}

/* These fit a rows_class. */
void made_rows_children(struct rows *rows, row_id parent, id_vec *out);
row_id made_rows_next_child(struct rows *rows, row_id parent, row_id previous);
row_id made_rows_parent(const struct rows *rows, row_id row);
function_id made_rows_function(const struct rows *rows, row_id row);
/* The cost of an inverted row: the amount, which is also the self cost of a top row. */
struct cost made_rows_inverted_cost(struct rows *rows, row_id row, metric_id metric);
void made_rows_forget(struct rows *rows, row_id row);
void made_rows_destroy(struct rows *rows);

#endif
