#include "model/check.h"

#include "base/progress.h"

/* Each of these returns what is wrong, or NULL. */

static const char *check_metrics(const struct metrics *metrics)
{
    if (metrics->count == 0 || metrics->count > METRIC_LIMIT)
        return "it has no metric, or too many";
    if (metrics->preferred >= metrics->count)
        return "its default metric does not exist";

    for (metric_id metric = 0; metric < metrics->count; metric++)
        if (!metrics->at[metric].name || !metrics->at[metric].unit)
            return "a metric has no name or no unit";
    return NULL;
}

static const char *check_tree(const struct profile *profile)
{
    const struct tree *tree = &profile->tree;
    const uint32_t function_count = functions_count(profile->functions);

    /* Without a branch, so that the compiler can take several nodes at a time. */
    bool is_valid = true;
    for (node_id node = 0; node < tree->limit; node++)
        is_valid &=
            (tree->function[node] < function_count) & ((node_id)(tree->parent[node] + 1) <= node);
    return is_valid ? NULL : "a frame has no function, or comes before its caller";
}

static const char *check_graph(const struct profile *profile)
{
    const struct graph *graph = profile->graph;
    for (vertex_id vertex = 0; graph && vertex < graph->vertex_count; vertex++)
        if (graph->vertices[vertex].function >= functions_count(profile->functions))
            return "a vertex has no function";
    return NULL;
}

static bool is_node_or_root(const struct tree *tree, node_id node)
{
    return node < tree->limit || node == TREE_ROOT;
}

static const char *check_stacks(const struct tree *tree, const struct stacks *stacks)
{
    if (stacks->node.count == 0)
        return NULL;

    /* By the node plus one. The lowest byte shows a fault, and adds less to the peak of memory. */
    uint8_t *depth = memory_zeroed((size_t)tree->limit + 1, sizeof *depth);
    for (node_id node = 0; node < tree->limit; node++)
        depth[node + 1] = (uint8_t)(depth[(node_id)(tree->parent[node] + 1)] + 1);

    bool is_valid = true;
    for (uint32_t i = 0; is_valid && i < stacks->node.count; i++) {
        const node_id node = stacks->node.at[i];
        is_valid = is_node_or_root(tree, node) &&
                   depth[(node_id)(node + 1)] == (uint8_t)stack_depth(stacks, i | STACK_HAS_FRAMES);
    }
    free(depth);
    return is_valid ? NULL : "a stack does not have one line for each of its frames";
}

static uint64_t sum_column(const struct sample_column *column, size_t count)
{
    if (!column->at)
        return (uint64_t)column->uniform * count;

    uint64_t sum = 0;
    for (size_t sample = 0; sample < count; sample++)
        sum += (uint64_t)column->at[sample];
    return sum;
}

static const char *check_samples(const struct profile *profile, const struct recorded *recorded)
{
    const struct samples *samples = &recorded->samples;
    if (samples->count == 0)
        return NULL;

    const uint32_t set_count = labels_set_count(&recorded->labels);
    for (size_t sample = 0; sample < samples->count; sample++) {
        const stack_id stack = samples->stack[sample];
        const bool exists = stack & STACK_HAS_FRAMES
                                ? (stack & ~STACK_HAS_FRAMES) < recorded->stacks.node.count
                                : stack <= profile->tree.limit;
        if (!exists || samples_labels(samples, sample) >= set_count)
            return "a sample's stack or labels do not exist";
    }

    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (sum_column(&samples->value[metric], samples->count) !=
            (uint64_t)profile_total(profile, metric))
            return "the samples do not add up to the total";
    return NULL;
}

static const char *check_lines(const struct profile *profile, const struct line_costs *lines)
{
    const uint32_t function_count = functions_count(profile->functions);
    for (size_t i = 0; i < lines->entries.count; i++) {
        const struct line_cost *entry = &lines->entries.at[i];
        if (entry->function >= function_count || !is_node_or_root(&profile->tree, entry->node) ||
            (entry->callee != NO_ID && entry->callee >= function_count))
            return "a line's cost belongs to no function";
    }
    return lines->metric_count > profile->metrics.count ? "the lines have too many metrics" : NULL;
}

static const char *find_fault(const struct profile *profile)
{
    const char *fault = check_metrics(&profile->metrics);
    if (!fault)
        fault = check_tree(profile);
    if (!fault)
        fault = check_graph(profile);

    const struct recorded *recorded = profile->recorded;
    progress_poll(1, 3);
    if (!fault && recorded)
        fault = check_stacks(&profile->tree, &recorded->stacks);
    progress_poll(2, 3);
    if (!fault && recorded)
        fault = check_samples(profile, recorded);
    if (!fault && recorded)
        fault = check_lines(profile, &recorded->lines);
    return fault;
}

bool profile_check(const struct profile *profile, struct error *error)
{
    const char *fault = find_fault(profile);
    if (fault)
        return fail(error, PROFILE_NOT_VALID ": %s", fault);
    return true;
}
