#include "query/graph_filters.h"

#include "base/arithmetic.h"
#include "model/graph_builder.h"
#include "query/graph_flow.h"
#include "query/graph_rows.h"

#include <math.h>

/* For one metric, by vertex: the share of its cost with no match at or above it, and the share of
 * its total with no match at or below it. */
struct clearance {
    double *above, *below;
};

struct solver {
    const struct graph *graph;
    const struct flow *flow;
    metric_id metric;
    bool is_count;
};

typedef double clearance_rule(const struct solver *solver, const double *clear, vertex_id vertex);

static double clear_above(const struct solver *solver, const double *clear, vertex_id vertex)
{
    const struct graph *graph = solver->graph;
    double share = 1;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        share -= solver->flow->caller_share[graph->in[in]] *
                 (1 - clear[graph->arcs[graph->in[in]].caller]);
    return share > 1e-12 ? share : 0;
}

static double clear_below(const struct solver *solver, const double *clear, vertex_id vertex)
{
    const struct graph *graph = solver->graph;
    double whole = fabs((double)graph->self[solver->metric][vertex]), kept = whole;
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        const vertex_id callee = graph->arcs[arc].callee;
        const double cost =
            callee == vertex ? 0 : fabs((double)graph->arc_cost[solver->metric][arc]);
        whole += cost;
        kept += cost * clear[callee];
    }
    return whole > 0 && !solver->is_count ? kept / whole : 1;
}

/* One pass in the order of the components settles everything but the cycles, which are iterated. */
static double *solve(const struct solver *solver, const bool *matches, clearance_rule *rule)
{
    enum { MOST_ROUNDS = 200 };
    const struct graph *graph = solver->graph;
    double *clear = memory_alloc(graph->vertex_count, sizeof *clear);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        clear[vertex] = !matches[graph->vertices[vertex].function];
    for (uint32_t i = 0; i < graph->component_count; i++) {
        const struct component *component =
            &graph->components[rule == clear_above ? graph->component_count - 1 - i : i];
        double moved = 1;
        for (int round = 0; moved > 1e-7 && round < (component->cycle ? MOST_ROUNDS : 1); round++) {
            moved = 0;
            for (uint32_t member = 0; member < component->size; member++) {
                const vertex_id vertex = graph->members[component->first_member + member];
                const double before = clear[vertex];
                clear[vertex] = before > 0 ? rule(solver, clear, vertex) : 0;
                moved = fmax(moved, fabs(before - clear[vertex]));
            }
        }
    }
    return clear;
}

static struct solver solver_for(const struct profile *profile, const struct flow *flows,
                                metric_id metric)
{
    return (struct solver){profile->graph, &flows[metric], metric,
                           profile->metrics.at[metric].kind == METRIC_COUNT};
}

int64_t graph_cost_under(const struct profile *profile, const bool *matches, metric_id metric)
{
    struct flow *flows = flows_create(profile);
    const struct solver solver = solver_for(profile, flows, metric);
    double *above = solve(&solver, matches, clear_above);
    int64_t sum = 0;
    for (vertex_id vertex = 0; vertex < profile->graph->vertex_count; vertex++)
        sum += share_of(profile->graph->self[metric][vertex], 1 - above[vertex]);
    free(above);
    flows_free(flows, profile);
    return sum;
}

/* A graph made from another by taking a share of every figure. */
struct scaling {
    const struct profile *profile;
    enum filter_kind kind;
    struct clearance clear[COLUMN_LIMIT];
    struct graph_builder builder;
};

/* `below` is the clearance of what the figure includes: 1 for a self cost. */
static int64_t scaled(const struct scaling *scaling, metric_id metric, vertex_id vertex,
                      int64_t value, double below)
{
    const double above = scaling->clear[metric].above[vertex];
    return scaling->kind == FILTER_DROP   ? share_of(value, above * below)
           : scaling->kind == FILTER_KEEP ? value - share_of(value, above * below)
                                          : share_of(value, 1 - above);
}

static double clearance_below(const struct scaling *scaling, metric_id metric, vertex_id vertex)
{
    return scaling->clear[metric].below ? scaling->clear[metric].below[vertex] : 1;
}

static vertex_id new_vertex(struct scaling *scaling, vertex_id vertex)
{
    return graph_builder_vertex(&scaling->builder,
                                scaling->profile->graph->vertices[vertex].function);
}

static void scale_vertex(struct scaling *scaling, vertex_id vertex, metric_id metric)
{
    const struct graph *graph = scaling->profile->graph;
    const int64_t self = scaled(scaling, metric, vertex, graph->self[metric][vertex], 1);
    const int64_t total = scaled(scaling, metric, vertex, graph->total[metric][vertex],
                                 clearance_below(scaling, metric, vertex));
    if (self == 0 && total == 0)
        return;
    const vertex_id to = new_vertex(scaling, vertex);
    graph_builder_add_self(&scaling->builder, to, metric, self);
    graph_builder_add_total(&scaling->builder, to, metric, total);
    if (scaling->profile->metrics.at[metric].kind == METRIC_COUNT)
        graph_builder_add_recursive_calls(
            &scaling->builder, to,
            scaled(scaling, metric, vertex, graph->vertices[vertex].recursive_calls, 1));
}

static void scale_arc(struct scaling *scaling, arc_id arc, metric_id metric)
{
    const struct graph *graph = scaling->profile->graph;
    const struct arc ends = graph->arcs[arc];
    const int64_t cost = scaled(scaling, metric, ends.caller, graph->arc_cost[metric][arc],
                                clearance_below(scaling, metric, ends.callee));
    if (cost == 0)
        return;
    const vertex_id caller = new_vertex(scaling, ends.caller);
    const arc_id to =
        graph_builder_arc(&scaling->builder, caller, new_vertex(scaling, ends.callee));
    graph_builder_add_to_arc(&scaling->builder, to, metric, cost);
}

/* `roots` flags the functions that become top rows; if it is NULL, the old ones stay. */
static struct profile *scale(struct scaling *scaling, const bool *roots, struct error *error)
{
    const struct profile *profile = scaling->profile;
    const struct graph *graph = profile->graph;
    graph_builder_derive(&scaling->builder, profile, graph_estimate_reason);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
            scale_vertex(scaling, vertex, metric);
        for (arc_id arc = 0; arc < graph->arc_count; arc++)
            scale_arc(scaling, arc, metric);
        free(scaling->clear[metric].above);
        free(scaling->clear[metric].below);
    }
    for (size_t i = 0; i < scaling->builder.vertices.count; i++) {
        struct vertex *vertex = &scaling->builder.vertices.at[i];
        vertex->is_root =
            roots ? roots[vertex->function]
                  : graph->vertices[map_get(&graph->vertex_of, vertex->function)].is_root;
    }
    return graph_builder_finish(&scaling->builder, error);
}

struct profile *graph_filter_paths(const struct profile *profile, enum filter_kind kind,
                                   const bool *matches, struct error *error)
{
    struct scaling scaling = {.profile = profile, .kind = kind};
    struct flow *flows = flows_create(profile);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        const struct solver solver = solver_for(profile, flows, metric);
        scaling.clear[metric].above = solve(&solver, matches, clear_above);
        if (kind != FILTER_FOCUS)
            scaling.clear[metric].below = solve(&solver, matches, clear_below);
    }
    flows_free(flows, profile);
    return scale(&scaling, kind == FILTER_FOCUS ? matches : NULL, error);
}

struct profile *graph_subtrees(struct rows *rows, const id_vec *tops, struct error *error)
{
    const struct profile *profile = rows->profile;
    const uint32_t count = profile->graph->vertex_count;
    struct scaling scaling = {.profile = profile, .kind = FILTER_FOCUS};
    bool *roots = memory_zeroed(functions_count(profile->functions), sizeof *roots);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        double *above = scaling.clear[metric].above = memory_alloc(count, sizeof *above);
        for (vertex_id vertex = 0; vertex < count; vertex++)
            above[vertex] = 1;
        for (size_t i = 0; i < tops->count; i++) {
            double *shares = graph_rows_shares(rows, tops->at[i], metric);
            for (vertex_id vertex = 0; vertex < count; vertex++)
                above[vertex] -= shares[vertex];
            roots[rows_function(rows, tops->at[i])] = true;
            free(shares);
        }
    }
    struct profile *result = scale(&scaling, roots, error);
    free(roots);
    return result;
}

struct profile *graph_group(const struct profile *profile, const function_id *group_of,
                            struct error *error)
{
    const struct graph *graph = profile->graph;
    struct graph_builder builder;
    graph_builder_derive(&builder, profile, NULL);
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
    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
        const struct arc ends = {moved_to[graph->arcs[arc].caller],
                                 moved_to[graph->arcs[arc].callee]};
        for (metric_id metric = 0; ends.caller != ends.callee && metric < profile->metrics.count;
             metric++)
            graph_builder_add_to_arc(&builder,
                                     graph_builder_arc(&builder, ends.caller, ends.callee), metric,
                                     graph->arc_cost[metric][arc]);
    }
    free(moved_to);
    return graph_builder_finish(&builder, error);
}
