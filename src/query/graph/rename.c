/* Renaming the functions of a call graph. Unlike a grouping it mostly merges nothing, so it keeps
 * every total that it can. */
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/filters.h"

struct renamed_graph {
    const struct profile *old;
    struct graph_builder builder;
    vertex_id *moved_to; /* by old vertex */
    uint32_t *parts;     /* by new vertex: how many old ones it stands for */
};

/* A call from one part of a function to another is paid for within it, and counts as recursion. */
static void move_inner_arc(struct renamed_graph *renamed, arc_id arc, vertex_id vertex)
{
    struct graph_builder *builder = &renamed->builder;
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        if (builder->metrics.at[metric].kind != METRIC_COUNT)
            continue;
        const int64_t calls = renamed->old->graph->arc_cost[metric][arc];
        graph_builder_add_to_arc(builder, graph_builder_arc(builder, vertex, vertex), metric,
                                 calls);
        graph_builder_add_recursive_calls(builder, vertex, calls);
        if (!builder->calls_include_recursion)
            graph_builder_add_self(builder, vertex, metric, -calls);
    }
}

static void move_arcs(struct renamed_graph *renamed)
{
    const struct graph *graph = renamed->old->graph;
    struct graph_builder *builder = &renamed->builder;

    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++) {
        const struct arc old = graph->arcs[arc];
        const vertex_id caller = renamed->moved_to[old.caller];
        const vertex_id callee = renamed->moved_to[old.callee];
        if (caller == callee && old.caller != old.callee) {
            move_inner_arc(renamed, arc, caller);
            continue;
        }

        const arc_id moved = graph_builder_arc(builder, caller, callee);
        for (metric_id metric = 0; metric < builder->metrics.count; metric++)
            graph_builder_add_to_arc(builder, moved, metric, graph->arc_cost[metric][arc]);
    }
}

/* The totals of functions that merge can overlap, so the builder works out theirs anew. */
static void move_vertex(struct renamed_graph *renamed, vertex_id vertex)
{
    const struct graph *graph = renamed->old->graph;
    struct graph_builder *builder = &renamed->builder;
    const vertex_id moved = renamed->moved_to[vertex];

    builder->vertices.at[moved].is_root |= graph->vertices[vertex].is_root;
    graph_builder_add_recursive_calls(builder, moved, graph->vertices[vertex].recursive_calls);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        graph_builder_add_self(builder, moved, metric, graph->self[metric][vertex]);
        if (renamed->parts[moved] == 1)
            graph_builder_add_total(builder, moved, metric, graph->total[metric][vertex]);
    }
}

static bool merged_in_cycle(const struct graph *graph, const uint32_t *parts)
{
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (parts[vertex] > 1 && graph_component_of(graph, vertex)->cycle)
            return true;
    return false;
}

struct profile *graph_rename(const struct profile *profile, const function_id *to,
                             struct error *error)
{
    const struct graph *graph = profile->graph;
    struct renamed_graph renamed = {.old = profile,
                                    .moved_to =
                                        memory_alloc(graph->vertex_count, sizeof(vertex_id)),
                                    .parts = memory_zeroed(graph->vertex_count, sizeof(uint32_t))};
    struct graph_builder *builder = &renamed.builder;
    graph_builder_derive(builder, profile, NULL);
    builder->calls_include_recursion = graph->calls_include_recursion;
    memcpy(builder->least_grand_total, graph->grand_total, sizeof graph->grand_total);

    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        renamed.moved_to[vertex] =
            graph_builder_vertex(builder, to[graph->vertices[vertex].function]);
        renamed.parts[renamed.moved_to[vertex]]++;
    }
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        move_vertex(&renamed, vertex);
    move_arcs(&renamed);

    struct profile *result = graph_builder_finish(builder, error);
    if (result && merged_in_cycle(result->graph, renamed.parts))
        metrics_mark_estimated(&result->metrics, ACCURACY_TOTALS_ESTIMATED,
                               "A call graph has no stacks, so where functions that share a row "
                               "reach each other through a third, the row's total is an upper "
                               "bound. Self costs are exact.");
    free(renamed.moved_to);
    free(renamed.parts);
    return result;
}
