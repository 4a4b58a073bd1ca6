/* Follows the line costs that a file has already added up (model/line_costs.h) through filters.
 * Each line keeps the share of its cost that its node, function or call has kept. */
#ifndef QUERY_LINES_ADDED_UP_H
#define QUERY_LINES_ADDED_UP_H

#include "query/lines/lines.h"

struct line_part {
    struct line_total cost;
    function_id callee; /* NO_ID for the line's own cost */
    node_id node; /* of a tree: whose self cost this is a part of, or NO_ID if that is not known */
};

struct line_parts {
    VEC(struct line_part) parts; /* a line may have several */
    bool is_estimate;
};

/* The parts are to be freed. */
struct line_parts line_parts_of_tree(const struct profile *profile, metric_id column,
                                     enum line_grain grain);
struct line_parts line_parts_of_graph(const struct profile *profile, metric_id column,
                                      enum line_grain grain);

/* For both: `value` times `kept` over `whole`, noting if that is neither all nor nothing. */
int64_t line_parts_share(struct line_parts *parts, int64_t value, int64_t kept, int64_t whole);

#endif
