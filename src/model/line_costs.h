/* Costs by line that a format has already added up: for each function, as callgrind does, or for
 * each node, as V8 does. Where the lines come with each sample, they are in stacks.h instead.
 *
 * Callgrind lists millions of instructions with a dozen small numbers each, so the costs are packed
 * into bytes, each as its difference from the one before. Two million take 14 MB, and not 290 MB.
 */
#ifndef MODEL_LINE_COSTS_H
#define MODEL_LINE_COSTS_H

#include "model/stacks.h"

struct line_cost {
    struct frame frame;
    function_id function;
    function_id callee; /* for the cost of the calls that the line makes; NO_ID for its own cost */
    node_id node;       /* whose self cost this is a part of; NO_ID if only the function is known */
};

/* What the next packed cost differs from. */
struct line_position {
    uint32_t entry, line;
    uint64_t address;
};

/* Zeroed, it is empty. A line may be listed more than once: its costs are then added up. */
struct line_costs {
    metric_id metric_count; /* set before the first cost: the profile's first so many metrics */
    VEC(struct line_cost) entries; /* what neighbouring costs share: all but line and address */
    struct buffer packed;
    struct line_position last;
    bool is_estimate; /* they are shares of what a file has added up */
};

/* The metrics past `value_count` are 0. */
void line_costs_add(struct line_costs *costs, const struct line_cost *cost, const int64_t *values,
                    metric_id value_count);

void line_costs_free(struct line_costs *costs);

/* Zeroed but for the first two fields, it is before the first cost. */
struct line_cursor {
    const struct line_costs *costs;
    bool merges_addresses; /* neighbouring instructions of one line come as one, with no address */

    struct line_cost cost;
    int64_t values[METRIC_LIMIT];

    size_t offset;
    struct line_position position;
};

bool line_cursor_next(struct line_cursor *cursor);

#endif
