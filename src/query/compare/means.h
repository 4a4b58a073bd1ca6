/* A comparison is built from the sum of each side's runs. This turns the sums into means, and
 * scales the baseline if that is wanted.
 *
 * Costs are integers, so the metrics get more decimals first. A mean of 4 runs is exact with two.
 * One of 3 never is, and neither is a scaled cost: those get three decimals that are shown, and
 * three guard digits that take up the error of rounding each node (see metric_round()). */
#ifndef QUERY_COMPARE_MEANS_H
#define QUERY_COMPARE_MEANS_H

#include "model/sides.h"
#include "query/compare/metric_pairing.h"

/* One side of a comparison. */
struct side_input {
    struct profile *sum;
    struct run_set *runs;

    /* The same before any filter. These choose the decimals and the scale, so that a filter changes
     * neither. */
    const struct profile *whole;
    const struct run_set *whole_runs;
};

struct comparison_input {
    struct side_input after, before;
    bool is_scaled;
};

/* Gives the paired metrics their decimals, and returns what is left to do once the sums are side by
 * side. */
struct sides *means_prepare(struct metric_pairing *pairing, const struct comparison_input *input);

/* For a comparison that has just been built. It takes over `sides`. */
void means_apply(struct profile *comparison, struct sides *sides);

/* Other tools know bytes and nanoseconds, but no fraction of either. This rounds such metrics to
 * whole units in a shallow copy of a comparison's tree, which gets arrays of its own for them. */
void means_round_copy(struct profile *copy);
void means_free_copy(struct profile *copy, const struct profile *original);

#endif
