/* How far chance alone could move a change: its margin, in the units of its metric.
 *
 * With one run a side, that is two standard deviations of the sampling. With more, it is half the
 * width of the 95% interval of Welch's t-test on the runs. For a row the level has Bonferroni's
 * correction, so that all the intervals of a view hold together. docs/runs.md has the rules. */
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

/* The margin of any figure. `costs` has it for each run, as twins_add_costs() lays them out, and is
 * used up. It is one of `tested` figures that are judged together. */
double noise_margin(const struct profile *comparison, metric_id metric, struct change change,
                    double *costs, size_t tested);

/* How many places such `costs` have; 0 if each side is one run. */
size_t noise_run_count(const struct profile *comparison);

#endif
