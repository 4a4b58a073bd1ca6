/* Costs by function: a call tree, or for profilers that record no stacks, a call graph. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/graph.h"
#include "model/recorded.h"
#include "model/tree.h"

struct lineage;
struct sides;

/* A profile does not change once it is built, apart from how its metrics are described. */
struct profile {
    struct functions *functions;
    struct metrics metrics;
    bool compared;       /* the second half of the metrics is the baseline's */
    uint64_t negative;   /* one bit for each metric that has a negative value */
    struct graph *graph; /* NULL for a tree */
    struct tree tree;
    struct recorded *recorded;  /* NULL unless it is as loaded, and has samples or lines */
    struct lineage *lineage[2]; /* leads back to one that is; a comparison has one for each side */
    struct sides *sides;        /* NULL unless it compares means, or a scaled baseline */
    struct profile *owner;      /* of all the above: itself, unless it is a zoom */
    unsigned references;
};

struct profile *profile_create(struct functions *functions, const struct metrics *metrics);
struct profile *profile_retain(struct profile *profile);
void profile_release(struct profile *profile);

/* For a builder, or a reader that has kept the line costs of a graph. It leaves `recorded` zeroed.
 */
void profile_take_recorded(struct profile *profile, struct recorded *recorded);

/* For a reader, on a tree that it has just built. */
void profile_remove_metric(struct profile *profile, metric_id metric);

/* The subtree of one node, in constant time. */
struct profile *profile_zoom(struct profile *profile, node_id node);

/* Roughly the memory that letting go of a filtered profile would free. */
size_t profile_bytes(const struct profile *profile);

int64_t profile_total(const struct profile *profile, metric_id metric);
/* What shares are shares of: the total, or where costs can be negative, the sum of magnitudes. */
int64_t profile_magnitude(const struct profile *profile, metric_id metric);

/* The part of the total that is in no row, such as the cost of a hidden root. */
int64_t profile_unowned(const struct profile *profile, metric_id metric);

/* One flag for each function of the table: whether this profile has it. To be freed. */
bool *profile_functions_used(const struct profile *profile);

/* The number of the call graph's cycle that a function is in, or 0. */
uint32_t profile_cycle_of(const struct profile *profile, function_id function);

/* The number of metrics that a user can choose from. */
static inline metric_id profile_metric_count(const struct profile *profile)
{
    return profile->compared ? profile->metrics.count / 2 : profile->metrics.count;
}

/* In a comparison, the column that holds the baseline's values of `metric`. */
static inline metric_id profile_baseline(const struct profile *profile, metric_id metric)
{
    return metric + profile_metric_count(profile);
}

#endif
