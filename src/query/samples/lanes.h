/* A profile's samples in time, divided by the value of one label: a lane for each thread, say. */
#ifndef QUERY_SAMPLES_LANES_H
#define QUERY_SAMPLES_LANES_H

#include "query/samples/series.h"

/* Zeroed, there are none. They borrow from the profile. */
struct lanes {
    const struct profile *profile;
    struct lineage lineage;
    struct series all;

    struct interner values; /* by lane; it is empty for the samples without the label */
    VEC(struct series) of;  /* by lane */
};

/* Leaves out the samples that cost nothing, and with `nodes` (row_nodes.h) those of other nodes.
 * There are no lanes if the samples have no times, or if the work was cancelled. */
void lanes_make(struct lanes *lanes, const struct profile *profile, metric_id column,
                struct text key, const bool *nodes);
void lanes_free(struct lanes *lanes);

/* An empty series if there is no such lane. */
const struct series *lanes_find(const struct lanes *lanes, struct text value);

/* The profile's node that has the cost of a sample; it may be TREE_ROOT. */
static inline node_id lanes_node_of(const struct lanes *lanes, uint32_t sample)
{
    const struct recorded *recorded = lanes->lineage.ancestor->recorded;
    const node_id loaded = stack_node(&recorded->stacks, recorded->samples.stack[sample]);
    return fate_node(lineage_fate(&lanes->lineage, loaded));
}

#endif
