#include "model/recorded.h"

#include <assert.h>

static node_id placed(const node_id *place, node_id node)
{
    return node == TREE_ROOT ? TREE_ROOT : place[node];
}

void recorded_move_nodes(struct recorded *recorded, const node_id *place)
{
    stack_id *stack = recorded->samples.stack;
    for (size_t sample = 0; sample < recorded->samples.count; sample++)
        if (!(stack[sample] & STACK_HAS_FRAMES))
            stack[sample] = stack_of_node(placed(place, stack[sample] - 1));

    id_vec *nodes = &recorded->stacks.node;
    for (size_t i = 0; i < nodes->count; i++)
        nodes->at[i] = placed(place, nodes->at[i]);

    struct line_cost *entries = recorded->lines.entries.at;
    for (size_t i = 0; i < recorded->lines.entries.count; i++)
        entries[i].node = placed(place, entries[i].node);
}

void recorded_scale(struct recorded *recorded, metric_id metric, int64_t factor)
{
    assert(recorded->lines.entries.count == 0);
    samples_scale(&recorded->samples, metric, factor);
}

void recorded_remove_metric(struct recorded *recorded, metric_id metric)
{
    assert(recorded->lines.entries.count == 0);
    samples_remove_metric(&recorded->samples, metric);
}

void recorded_free(struct recorded *recorded)
{
    samples_free(&recorded->samples);
    labels_free(&recorded->labels);
    stacks_free(&recorded->stacks);
    line_costs_free(&recorded->lines);
    *recorded = (struct recorded){0};
}
