/* What a file tells beyond the sums in its tree or graph: when, under which labels and on which
 * lines the costs arose. Only a profile as it was loaded has this; lineage.h leads back to it. */
#ifndef MODEL_RECORDED_H
#define MODEL_RECORDED_H

#include "model/line_costs.h"
#include "model/samples.h"

/* If there are any samples, they add up to the tree's self costs. */
struct recorded {
    struct samples samples;
    struct labels labels;
    struct stacks stacks;
    struct line_costs lines;
};

static inline bool recorded_is_empty(const struct recorded *recorded)
{
    return recorded->samples.count == 0 && recorded->lines.entries.count == 0;
}

/* Makes everything that refers to node n refer to node place[n]. */
void recorded_move_nodes(struct recorded *recorded, const node_id *place);

/* These two are for a reader, before it adds any costs by line. */
void recorded_scale(struct recorded *recorded, metric_id metric, int64_t factor);
void recorded_remove_metric(struct recorded *recorded, metric_id metric);

/* Leaves it zeroed. */
void recorded_free(struct recorded *recorded);

#endif
