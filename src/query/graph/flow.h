/* How cost is assumed to move through a call graph: every call of a function is like every other.
 * All that is deeper than one call rests on this assumption, and so is an estimate. */
#ifndef QUERY_GRAPH_FLOW_H
#define QUERY_GRAPH_FLOW_H

#include "base/arithmetic.h"
#include "model/profile.h"

/* One metric's flow. A count is treated as a cost that is spent by being called. */
struct flow {
    int64_t *through_arc;  /* for an arc that leaves its component; 0 inside one */
    int64_t *at_vertex;    /* its self cost and its calls that leave its component */
    int64_t *in_component; /* the sum of that over its members */
    int64_t *from_outside; /* by component: the part that no arc brings */
    double *caller_share;  /* by arc: its part in its callee's cost; self calls have none */
};

/* One for each metric. */
struct flow *flows_create(const struct profile *profile);
void flows_free(struct flow *flows, const struct profile *profile);

/* Rounds one of a series of parts, carrying the remainder in `owed`, so that none of it is lost. */
static inline int64_t take_whole_units(double *owed, double part)
{
    int64_t units = 0;
    round_to_integer(*owed + part, &units);
    *owed += part - (double)units;
    return units;
}

#endif
