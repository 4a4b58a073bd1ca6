#include "model/profile.h"

#include "base/arithmetic.h"
#include "model/lineage.h"
#include "model/sides.h"

#include <assert.h>

struct profile *profile_create(struct functions *functions, const struct metrics *metrics)
{
    struct profile *profile = memory_zeroed(1, sizeof *profile);
    profile->functions = functions;
    profile->metrics = *metrics;
    profile->owner = profile;
    profile->references = 1;
    return profile;
}

struct profile *profile_retain(struct profile *profile)
{
    profile->references++;
    return profile;
}

static void free_arrays(struct profile *profile)
{
    graph_free(profile->graph);
    free(profile->tree.function);
    free(profile->tree.parent);
    free(profile->tree.end);
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        free(profile->tree.running_cost[metric]);
        free(profile->tree.running_magnitude[metric]);
    }

    sides_release(profile->sides);
    lineage_free(profile->lineage[0]);
    lineage_free(profile->lineage[1]);
    if (profile->recorded)
        recorded_free(profile->recorded);
    free(profile->recorded);
}

static void release_owner(struct profile *owner)
{
    if (--owner->references)
        return;

    free_arrays(owner);
    free(owner);
}

void profile_release(struct profile *profile)
{
    if (!profile)
        return;

    struct profile *owner = profile->owner;
    if (profile != owner) {
        /* A zoom holds one reference to its owner, however many it has itself. */
        if (--profile->references)
            return;
        free(profile);
    }
    release_owner(owner);
}

void profile_take_recorded(struct profile *profile, struct recorded *recorded)
{
    assert(!profile->recorded);
    if (recorded_is_empty(recorded)) {
        recorded_free(recorded);
        return;
    }

    profile->recorded = memory_copy(recorded, 1, sizeof *recorded);
    *recorded = (struct recorded){0};
}

void profile_remove_metric(struct profile *profile, metric_id metric)
{
    struct tree *tree = &profile->tree;
    struct metrics *metrics = &profile->metrics;
    const uint64_t below = (UINT64_C(1) << metric) - 1;
    free(tree->running_cost[metric]);
    free(tree->running_magnitude[metric]);
    for (metric_id to = metric; to < metrics->count; to++) {
        metrics->at[to] = metrics->at[to + 1];
        tree->running_cost[to] = tree->running_cost[to + 1];
        tree->running_magnitude[to] = tree->running_magnitude[to + 1];
        tree->root_cost[to] = tree->root_cost[to + 1];
    }
    if (profile->recorded)
        recorded_remove_metric(profile->recorded, metric);

    metrics->count--;
    metrics->preferred =
        metrics->preferred == metric ? 0 : metrics->preferred - (metrics->preferred > metric);
    profile->negative = (profile->negative & below) | (profile->negative >> 1 & ~below);
}

struct profile *profile_zoom(struct profile *profile, node_id node)
{
    struct profile *zoomed = memory_copy(profile, 1, sizeof *profile);
    zoomed->references = 1;
    zoomed->owner = profile_retain(profile->owner);
    zoomed->tree.first = node;
    zoomed->tree.limit = profile->tree.end[node];
    memset(zoomed->tree.root_cost, 0, sizeof zoomed->tree.root_cost);
    return zoomed;
}

size_t profile_bytes(const struct profile *profile)
{
    const size_t costs = profile->metrics.count * sizeof(int64_t);
    const struct graph *graph = profile->graph;
    if (graph)
        return graph->vertex_count * (4 * sizeof(struct vertex) + 3 * costs) +
               graph->arc_count * (sizeof(struct arc) + sizeof(arc_id) + costs);

    size_t bytes = profile->tree.limit * (3 * sizeof(node_id) + costs);
    if (profile->lineage[0])
        bytes += profile->lineage[0]->ancestor->tree.limit * sizeof(node_fate);
    return bytes;
}

int64_t profile_total(const struct profile *profile, metric_id metric)
{
    const int64_t total = profile->graph ? profile->graph->grand_total[metric]
                                         : tree_grand_total(&profile->tree, metric);
    return metric_round(&profile->metrics.at[metric], total);
}

int64_t profile_magnitude(const struct profile *profile, metric_id metric)
{
    if (!(profile->negative >> metric & 1))
        return profile_total(profile, metric);
    const struct tree *tree = &profile->tree;
    if (!profile->graph)
        return tree_magnitude(tree, metric, tree->first, tree->limit) +
               (int64_t)magnitude_of(tree->root_cost[metric]);
    uint64_t sum = 0;
    for (vertex_id vertex = 0; vertex < profile->graph->vertex_count; vertex++)
        sum += magnitude_of(profile->graph->self[metric][vertex]);
    return (int64_t)sum;
}

int64_t profile_unowned(const struct profile *profile, metric_id metric)
{
    const int64_t unowned = profile->graph ? graph_unowned_cost(profile->graph, metric)
                                           : profile->tree.root_cost[metric];
    return metric_round(&profile->metrics.at[metric], unowned);
}

bool *profile_functions_used(const struct profile *profile)
{
    bool *used = memory_zeroed(functions_count(profile->functions), sizeof *used);
    for (node_id node = profile->tree.first; node < profile->tree.limit; node++)
        used[profile->tree.function[node]] = true;
    for (vertex_id vertex = 0; profile->graph && vertex < profile->graph->vertex_count; vertex++)
        used[profile->graph->vertices[vertex].function] = true;
    return used;
}

uint32_t profile_cycle_of(const struct profile *profile, function_id function)
{
    const struct graph *graph = profile->graph;
    const vertex_id vertex = graph ? map_get(&graph->vertex_of, function) : NO_ID;
    return vertex == NO_ID ? 0 : graph->components[graph->vertices[vertex].component].cycle;
}
