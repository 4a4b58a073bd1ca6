/* What follows from a call graph's self costs and arcs: totals, cycle totals and roots. */
#ifndef MODEL_GRAPH_TOTALS_H
#define MODEL_GRAPH_TOTALS_H

#include "model/profile.h"

/* `stated` has, for each vertex, one bit per metric whose total is to be left as it is. */
void graph_compute_totals(struct profile *profile, const uint64_t *stated);

/* How much more often a function was called than its arcs say. */
int64_t graph_unseen_calls(const struct graph *graph, vertex_id vertex, metric_id calls);

/* The sum of `metric` over the arcs that enter a component from outside it. */
int64_t graph_entering(const struct graph *graph, const struct component *component,
                       metric_id metric);

#endif
