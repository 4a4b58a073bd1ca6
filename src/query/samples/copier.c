#include "query/samples/copier.h"

#include "base/progress.h"

void copier_start(struct sample_copier *copier, const struct recorded *from,
                  struct builder *builder)
{
    *copier = (struct sample_copier){.from = from,
                                     .builder = builder,
                                     .label_sets = ids_unset(labels_set_count(&from->labels)),
                                     .frame_ids = ids_unset(from->stacks.frames.count)};
}

void copier_free(struct sample_copier *copier)
{
    free(copier->label_sets);
    free(copier->frame_ids);
    vec_free(&copier->frames);
}

label_set copier_labels(struct sample_copier *copier, label_set set)
{
    if (copier->label_sets[set] == NO_ID)
        copier->label_sets[set] =
            labels_copy_set(builder_labels(copier->builder), &copier->from->labels, set);
    return copier->label_sets[set];
}

static frame_id copy_frame(struct sample_copier *copier, frame_id frame)
{
    if (copier->frame_ids[frame] == NO_ID)
        copier->frame_ids[frame] = stacks_add_frame(builder_stacks(copier->builder),
                                                    &copier->from->stacks.frames.at[frame]);
    return copier->frame_ids[frame];
}

stack_id copier_stack(struct sample_copier *copier, stack_id stack, node_id node,
                      size_t added_levels)
{
    id_vec *frames = &copier->frames;
    stack_list_frames(&copier->from->stacks, stack, frames);
    const size_t depth = frames->count;
    if (depth == 0)
        return stack_of_node(node);

    struct stacks *to = builder_stacks(copier->builder);
    vec_extend(frames, added_levels + depth);
    for (size_t level = depth; level-- > 0;)
        frames->at[added_levels + level] = copy_frame(copier, frames->at[level]);
    for (size_t level = 0; level < added_levels; level++)
        frames->at[level] = stacks_add_frame(to, &(struct frame){0});
    return stacks_add(to, node, frames->at, frames->count);
}

static node_id moved(const node_id *moved_to, node_id node)
{
    return node == TREE_ROOT ? TREE_ROOT : moved_to[node];
}

void copier_add_samples(struct sample_copier *copier, const node_id *moved_to,
                        const struct metric_conversion *conversion, metric_id old_metric_count)
{
    const struct stacks *stacks = &copier->from->stacks;
    stack_id *located = memory_alloc(stacks->node.count, sizeof *located);
    for (uint32_t i = 0; i < stacks->node.count; i++)
        located[i] =
            copier_stack(copier, i | STACK_HAS_FRAMES, moved(moved_to, stacks->node.at[i]), 0);

    const struct samples *samples = &copier->from->samples;
    for (size_t i = 0; i < samples->count && progress_step(i, samples->count); i++) {
        int64_t values[METRIC_LIMIT] = {0};
        for (metric_id metric = 0; metric < old_metric_count; metric++)
            if (conversion->column[metric] != NO_ID)
                values[conversion->column[metric]] = saturating_multiply(
                    column_at(&samples->value[metric], i), conversion->factor[metric]);

        const stack_id old = samples->stack[i];
        const stack_id stack = old & STACK_HAS_FRAMES
                                   ? located[old & ~STACK_HAS_FRAMES]
                                   : stack_of_node(moved(moved_to, stack_node(stacks, old)));
        const struct sample sample = {NO_TIME, stack,
                                      copier_labels(copier, samples_labels(samples, i))};
        samples_add(builder_samples(copier->builder), sample, values,
                    builder_metrics(copier->builder)->count);
    }
    free(located);
}

void copier_add_line_shares(struct sample_copier *copier, const struct tree *old,
                            const node_id *moved_to)
{
    const struct line_costs *from = &copier->from->lines;
    struct line_costs *to = builder_lines(copier->builder);
    to->metric_count = from->metric_count;
    to->is_estimate = from->is_estimate;

    /* The lines of a node follow each other. */
    node_id shared_node = NO_ID;
    struct sharing kept[METRIC_LIMIT] = {0};
    for (struct line_cursor cursor = {.costs = from}; line_cursor_next(&cursor);) {
        const node_id old_node = cursor.cost.node;
        if (old_node == NO_ID || moved_to[old_node] == NO_ID)
            continue;

        cursor.cost.node = moved_to[old_node];
        for (metric_id metric = 0; metric < from->metric_count; metric++) {
            if (old_node != shared_node) {
                kept[metric].amount_left = builder_self(copier->builder, cursor.cost.node, metric);
                kept[metric].weight_left = tree_self(old, metric, old_node);
                to->is_estimate |= kept[metric].amount_left != kept[metric].weight_left;
            }
            cursor.values[metric] = sharing_take(&kept[metric], cursor.values[metric]);
        }
        shared_node = old_node;
        line_costs_add(to, &cursor.cost, cursor.values, from->metric_count);
    }
}

void line_costs_append(struct line_costs *to, const struct line_costs *from,
                       const node_id *moved_to, const struct metric_conversion *conversion)
{
    to->is_estimate |= from->is_estimate;
    for (struct line_cursor cursor = {.costs = from}; line_cursor_next(&cursor);) {
        if (moved_to)
            cursor.cost.node = moved(moved_to, cursor.cost.node);

        int64_t values[METRIC_LIMIT] = {0};
        for (metric_id metric = 0; metric < from->metric_count; metric++)
            if (conversion->column[metric] != NO_ID)
                values[conversion->column[metric]] =
                    saturating_multiply(cursor.values[metric], conversion->factor[metric]);
        line_costs_add(to, &cursor.cost, values, to->metric_count);
    }
}
