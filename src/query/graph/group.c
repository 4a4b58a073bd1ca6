/* Merging the functions of a call graph into groups. */
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/filters.h"

/* A call within a group adds nothing to its cost, and counts as a recursive call. */
static void move_arc(struct graph_builder *builder, const struct graph *graph, arc_id arc,
                     const vertex_id *moved_to)
{
    const struct arc old = graph->arcs[arc];
    const vertex_id from = moved_to[old.caller], to = moved_to[old.callee];

    /* These calls are not in the function's count, so they cannot be in its group's. */
    if (old.caller == old.callee && !graph->calls_include_recursion)
        return;

    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        const bool is_count = builder->metrics.at[metric].kind == METRIC_COUNT;
        const int64_t amount = graph->arc_cost[metric][arc];
        if (from != to || is_count)
            graph_builder_add_to_arc(builder, graph_builder_arc(builder, from, to), metric, amount);
        if (from == to && is_count)
            graph_builder_add_recursive_calls(builder, to, amount);
    }
}

struct profile *graph_group(const struct profile *profile, const function_id *group_of,
                            struct error *error)
{
    const struct graph *graph = profile->graph;
    struct graph_builder builder;
    graph_builder_derive(&builder, profile, NULL);
    builder.calls_include_recursion = true;
    memcpy(builder.least_grand_total, graph->grand_total, sizeof graph->grand_total);
    metrics_mark_estimated(&builder.metrics, ACCURACY_TOTALS_ESTIMATED,
                           "A call graph has no stacks, so where groups call each other in a "
                           "circle their totals are upper bounds. Self costs are exact.");

    vertex_id *moved_to = memory_alloc(graph->vertex_count, sizeof *moved_to);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        moved_to[vertex] =
            graph_builder_vertex(&builder, group_of[graph->vertices[vertex].function]);
        builder.vertices.at[moved_to[vertex]].is_root |= graph->vertices[vertex].is_root;
        for (metric_id metric = 0; metric < profile->metrics.count; metric++)
            graph_builder_add_self(&builder, moved_to[vertex], metric, graph->self[metric][vertex]);
    }

    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++)
        move_arc(&builder, graph, arc, moved_to);
    free(moved_to);
    return graph_builder_finish(&builder, error);
}
