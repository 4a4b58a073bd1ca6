/* Where a row of a comparison is in each of its runs.
 *
 * Each run has been through the same filters, and is opened in the same view. A row's twins are the
 * rows that the same path of functions leads to there:
 *
 *     comparison     run 0        run 1        twins
 *     main           main   0     main   0     (0, 0) (1, 0)
 *       parse          parse  1     draw   1   (0, 1)
 *       draw           draw   2                (0, 2) (1, 1)
 *
 * They are found when they are first asked for, for all the children of a row at once. */
#ifndef QUERY_COMPARE_TWINS_H
#define QUERY_COMPARE_TWINS_H

#include "query/rows/rows.h"

/* Adds the cost of a row's twins to `costs`, which has a place for each run of the new side and
 * then for each of the baseline. A side of one run has no places. */
void twins_add_costs(struct rows *rows, row_id row, metric_id metric, bool self_only,
                     double *costs);

/* The rows that are tested together. */
struct family {
    size_t count;          /* of those that have a cost */
    double selves, totals; /* the sizes of their figures on both sides, added up */
};

/* The family of a row: the top rows if they are one for each function, and otherwise all. */
struct family twins_family(struct rows *rows, row_id row, metric_id metric);

/* For rows.c: before the children of `row` are forgotten, and when the rows are closed. */
void twins_forget(struct rows *rows, row_id row);
void twins_free(struct twins *twins);

#endif
