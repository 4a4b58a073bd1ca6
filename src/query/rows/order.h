/* Which children of a row are listed, and in what order. */
#ifndef QUERY_ROWS_ORDER_H
#define QUERY_ROWS_ORDER_H

#include "query/compare/change.h"

/* Which figure of a comparison. Outside one there is only SIDE_AFTER. */
enum side { SIDE_AFTER, SIDE_BEFORE, SIDE_CHANGE, SIDE_RATIO };

/* Costs go largest first, whatever their sign, and names from A to Z. */
struct order {
    enum field field;
    enum side side;
    metric_id metric;
    bool reversed;
};

static inline bool orders_equal(const struct order *a, const struct order *b)
{
    return a->field == b->field && a->side == b->side && a->metric == b->metric &&
           a->reversed == b->reversed;
}

/* A row is listed if it weighs `least` in this metric, or the same share in the order's. */
struct threshold {
    metric_id metric;
    uint64_t least, least_in_order;
    bool only_growth; /* in a comparison: and if its figure in the order has grown */
};

struct order order_for_view(const struct profile *profile, enum view view, metric_id metric);

static inline struct order order_default(const struct rows *rows, metric_id metric)
{
    return order_for_view(rows->profile, rows->view, metric);
}

/* Shares are of `whole`, which has the same metrics as the rows' profile. */
struct threshold threshold_at(const struct profile *whole, metric_id metric,
                              const struct order *order, double percent);

/* What shares are shares of: in a comparison, the larger side. */
int64_t comparison_magnitude(const struct profile *profile, metric_id metric);

void rows_sort(struct rows *rows, const struct order *order, row_id *list, size_t count);

/* Puts some children of one row back in the source's own order, which is that of their ids. */
void rows_restore_order(row_id *list, size_t count);

/* Puts first the rows that reach the threshold, sorted, and returns how many they are. Ties keep
 * their order. */
size_t rows_choose(struct rows *rows, const struct order *order, const struct threshold *threshold,
                   row_id *list, size_t count);

/* The same for the children of `parent`, which it appends to `out`. */
size_t rows_list(struct rows *rows, row_id parent, const struct order *order,
                 const struct threshold *threshold, id_vec *out);

#endif
