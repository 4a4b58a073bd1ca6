/* What a comparison knows of its sides beyond their figures: the runs that each is the mean of,
 * and what their sums were multiplied by. */
#ifndef MODEL_SIDES_H
#define MODEL_SIDES_H

#include "model/profile.h"

/* The profiles that a sum was added up from, one for each file. NULL stands for a single run. */
struct run_set {
    unsigned references;
    size_t count;
    struct profile *at[];
};

/* Its profiles are NULL, for the caller to fill in. */
struct run_set *run_set_create(size_t count);
/* Both are harmless on NULL. */
struct run_set *run_set_retain(struct run_set *runs);
void run_set_release(struct run_set *runs);

static inline size_t run_count(const struct run_set *runs)
{
    return runs ? runs->count : 1;
}

/* One run's part in one metric of the comparison. */
struct run_metric {
    metric_id own; /* among the run's metrics */
    double factor; /* the comparison's units in one of the run's */
    double whole;  /* the run's magnitude before the filters, in the comparison's units */
};

struct compared_side {
    struct run_set *runs;       /* after the same filters as the comparison */
    struct run_metric *metrics; /* METRIC_LIMIT for each run; NULL if `runs` is */
};

struct fraction {
    int64_t numerator, denominator;
};

struct sides {
    unsigned references;
    struct compared_side after, before;
    bool is_scaled;                       /* the baseline, to the new side's whole */
    struct fraction weight[COLUMN_LIMIT]; /* by column: takes the sum of the runs to its figure */
};

/* Both are harmless on NULL. */
struct sides *sides_retain(struct sides *sides);
void sides_release(struct sides *sides);

static inline bool sides_have_spread(const struct sides *sides)
{
    return sides && (sides->after.runs || sides->before.runs);
}

static inline size_t comparison_runs(const struct profile *comparison)
{
    return comparison->sides ? run_count(comparison->sides->after.runs) : 1;
}

static inline size_t comparison_base_runs(const struct profile *comparison)
{
    return comparison->sides ? run_count(comparison->sides->before.runs) : 1;
}

static inline bool comparison_is_scaled(const struct profile *comparison)
{
    return comparison->sides && comparison->sides->is_scaled;
}

/* The nearest integer to the product, which is exact if it is one. */
int64_t fraction_of(int64_t value, struct fraction fraction);

/* The figure that a column shows for a sum of the costs that its lineage leads to. */
int64_t profile_weigh(const struct profile *profile, metric_id column, int64_t sum);

#endif
