/* Costs by line that a format has already added up: for each function, as callgrind does, or for
 * each node, as V8 does. Where the lines come with each sample, they are in stacks.h instead. */
#ifndef MODEL_LINE_COSTS_H
#define MODEL_LINE_COSTS_H

#include "model/stacks.h"

struct line_cost {
    struct frame frame;
    function_id function;
    function_id callee; /* for the cost of the calls that the line makes; NO_ID for its own cost */
    node_id node;       /* whose self cost this is a part of; NO_ID if only the function is known */
};

/* Zeroed, it is empty. An entry may be listed more than once: its costs are then added up. */
struct line_costs {
    metric_id metric_count; /* set before the first entry: the profile's first so many metrics */
    VEC(struct line_cost) entries;
    VEC(int64_t) values; /* `metric_count` for each entry */
};

/* Lists an entry with no cost yet, and returns its index. */
size_t line_costs_add(struct line_costs *costs, const struct line_cost *entry);

/* Valid until the next entry is added. */
static inline int64_t *line_costs_values(const struct line_costs *costs, size_t entry)
{
    return &costs->values.at[entry * costs->metric_count];
}

void line_costs_free(struct line_costs *costs);

#endif
