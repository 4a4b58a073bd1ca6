/* Profiles made one: added up, or set side by side. metric_pairing.h says which of their metrics go
 * together. */
#ifndef QUERY_COMPARE_COMBINE_H
#define QUERY_COMPARE_COMBINE_H

#include "query/compare/means.h"

/* Fails unless both are trees or both are graphs. */
bool profiles_check_shapes(const struct profile *first, const struct profile *second,
                           struct error *error);

/* In time linear in the size of them all. `metrics` are those that metrics_pair_for_sum() leaves of
 * theirs. */
struct profile *profiles_add(const struct run_set *runs, const struct metrics *metrics,
                             struct error *error);

/* Sets equal functions and stacks side by side, in the metrics that both sides have. Each side is
 * the mean of its runs. Profiles of different runs go through pairing_apply() first. */
struct profile *profiles_compare(const struct comparison_input *input, struct error *error);

/* For two trees of one run each: pairing_apply() and then profiles_compare(), in one step. */
struct profile *profiles_pair_and_compare(const struct comparison_input *input,
                                          struct error *error);

/* The metrics that profiles_compare() would give, as a profile that has only the two totals. */
struct profile *profiles_compare_totals(const struct comparison_input *input, struct error *error);

#endif
