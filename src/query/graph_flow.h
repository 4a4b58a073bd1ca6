/* How cost is assumed to move through a call graph: every call of a function is like every other.
 * All that is deeper than one call rests on this assumption, and so is an estimate. */
#ifndef QUERY_GRAPH_FLOW_H
#define QUERY_GRAPH_FLOW_H

#include "model/profile.h"

/* One metric's flow. A count is treated as a cost that is spent by being called. */
struct flow {
    int64_t *through_arc;  /* for an arc that leaves its component; 0 inside one */
    int64_t *in_component; /* its self costs and the calls that leave it */
    int64_t *from_outside; /* by component: the part that no arc brings */
    double *caller_share;  /* by arc: its part in its callee's cost; self calls have none */
};

/* One for each metric. */
struct flow *flows_create(const struct profile *profile);
void flows_free(struct flow *flows, const struct profile *profile);

/* A cycle is unfolded from the member that a call enters, into a tree of its heaviest arcs that
 * has each member once. That keeps every self cost whole and every path finite. */
struct unfolding {
    uint32_t count;
    vertex_id *vertex; /* each after its parent; the entry is first */
    uint32_t *first_child, *next_sibling;
    int64_t *below; /* for each place, one value per metric: what is spent at and below it */
};

struct unfolding unfolding_create(const struct profile *profile, const struct flow *flows,
                                  vertex_id entry);
void unfolding_free(struct unfolding *unfolding);

#endif
