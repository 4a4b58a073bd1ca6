/* The functions that ran in a range of time, quickly enough to follow a cursor. */
#ifndef QUERY_SAMPLES_RANGE_COSTS_H
#define QUERY_SAMPLES_RANGE_COSTS_H

#include "query/samples/lanes.h"

struct range_cost {
    function_id function;
    int64_t self;
};

struct range_costs {
    VEC(struct range_cost) rows; /* the largest first */
    int64_t total;               /* always exact */
    bool is_estimate;            /* the range has too many samples to look at them all */
};

/* `most` is optional: each function's self cost in the whole run, which no estimate then exceeds.
 * The rows are to be freed. */
struct range_costs range_costs_tally(const struct lanes *lanes, struct time_range range,
                                     const int64_t *most);

#endif
