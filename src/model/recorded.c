#include "model/recorded.h"

#include "base/arithmetic.h"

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
    samples_scale(&recorded->samples, metric, factor);

    const struct line_costs *lines = &recorded->lines;
    for (size_t i = 0; metric < lines->metric_count && i < lines->entries.count; i++) {
        int64_t *value = &line_costs_values(lines, i)[metric];
        *value = saturating_multiply(*value, factor);
    }
}

void recorded_remove_metric(struct recorded *recorded, metric_id metric)
{
    samples_remove_metric(&recorded->samples, metric);

    struct line_costs *lines = &recorded->lines;
    if (metric >= lines->metric_count)
        return;

    size_t kept = 0;
    for (size_t i = 0; i < lines->values.count; i++)
        if (i % lines->metric_count != metric)
            lines->values.at[kept++] = lines->values.at[i];
    lines->values.count = kept;
    lines->metric_count--;
}

void recorded_free(struct recorded *recorded)
{
    samples_free(&recorded->samples);
    labels_free(&recorded->labels);
    stacks_free(&recorded->stacks);
    line_costs_free(&recorded->lines);
    *recorded = (struct recorded){0};
}
