/* How far chance alone could move a change: its margin, in the units of its metric.
 *
 * With one run a side, that is two standard deviations of the sampling. With more, it is half the
 * width of the 95% interval of Welch's t-test on the runs. For a row the level has a weighted
 * Bonferroni correction, so that all the intervals of a view hold together. docs/runs.md has the
 * rules. */
#ifndef QUERY_COMPARE_NOISE_H
#define QUERY_COMPARE_NOISE_H

#include "query/compare/change.h"

/* The change in a comparison's total, with its margin. */
struct change noise_test_total(const struct profile *comparison, metric_id metric);

/* rows_change(), with its margin if the rows are of a comparison. */
struct change noise_test_row(struct rows *rows, row_id row, metric_id metric, enum field field);

/* The margin of `change`, which is the sum of several rows' figures. */
double noise_margin_of_rows(struct rows *rows, const row_id *list, size_t count, metric_id metric,
                            enum field field, struct change change);

/* The margin of any figure, where each side is one run. */
double noise_of_sampling(const struct profile *comparison, metric_id metric, struct change change);

#endif
