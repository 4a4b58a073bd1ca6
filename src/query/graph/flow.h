/* How cost is assumed to move through a call graph: every call of a function is like every other.
 * All that is deeper than one call rests on this assumption, and so is an estimate.
 *
 *     draw --30--> sort --50--> compare      draw's caller_share of sort is 0.3, so 15 of the 50
 *     load --70-->  self 50                  are taken to be spent under draw */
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

/* One for each metric. It shows its progress, but comes to its end in spite of a cancel. */
struct flow *flows_create(const struct profile *profile);
void flows_free(struct flow *flows, const struct profile *profile);

/* Rounds one of a series of parts, and carries the remainder on, so that none of it is lost. */
static inline int64_t round_with_carry(double *carry, double part)
{
    int64_t units = 0;
    round_to_integer(*carry + part, &units);
    *carry += part - (double)units;
    return units;
}

#endif
