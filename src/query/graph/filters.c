#include "query/graph/filters.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/flow.h"
#include "query/graph/rows.h"

#include <math.h>

/* For one metric, the shares of costs that no match has to do with. */
struct clearance {
    double *above;    /* by vertex: of its cost, what has no match at or above it */
    double *below;    /* by vertex: of its total, what has no match at or below it */
    double *entering; /* by component: the same of a call that enters it */
};

static double clear_above(const struct graph *graph, const struct flow *flow, const double *above,
                          vertex_id vertex)
{
    double share = 1;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        share -= flow->caller_share[graph->in[in]] * (1 - above[graph->arcs[graph->in[in]].caller]);
    return share > 1e-12 ? share : 0;
}

/* One pass, callers first, settles everything but the cycles, which are iterated. */
static double *solve_above(const struct graph *graph, const struct flow *flow, const bool *matches)
{
    enum { MOST_ROUNDS = 200 };
    double *above = memory_alloc(graph->vertex_count, sizeof *above);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        above[vertex] = !matches[graph->vertices[vertex].function];
    for (uint32_t id = graph->component_count; id-- > 0;) {
        const struct component *component = &graph->components[id];
        double moved = 1;
        for (int round = 0; moved > 1e-7 && round < (component->cycle ? MOST_ROUNDS : 1); round++) {
            moved = 0;
            for (uint32_t member = component->size; member-- > 0;) {
                const vertex_id vertex = graph_members(graph, component)[member];
                const double before = above[vertex];
                above[vertex] = before > 0 ? clear_above(graph, flow, above, vertex) : 0;
                moved = fmax(moved, fabs(before - above[vertex]));
            }
        }
    }
    return above;
}

/* Of a function's self cost and the calls that leave its component, what is clear below it. */
static double clear_spending(const struct graph *graph, const struct flow *flow, metric_id metric,
                             const struct clearance *clear, vertex_id vertex)
{
    double sum = (double)graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        sum += (double)flow->through_arc[arc] *
               clear->entering[graph->vertices[graph->arcs[arc].callee].component];
    return sum;
}

/* What comes in clear and stays so is what the members spend clear. */
static double clear_entering(const struct graph *graph, const struct flow *flow, metric_id metric,
                             const struct clearance *clear, uint32_t id)
{
    const struct component *component = &graph->components[id];
    double came = (double)flow->from_outside[id], stayed = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        stayed += clear->above[member] * clear_spending(graph, flow, metric, clear, member);
        for (arc_id in = graph->first_in[member]; in < graph->first_in[member + 1]; in++)
            came += (double)flow->through_arc[graph->in[in]] *
                    clear->above[graph->arcs[graph->in[in]].caller];
    }
    return came > 0 ? fmin(stayed / came, 1) : 1;
}

static double clear_below(const struct graph *graph, const struct flow *flow, metric_id metric,
                          const struct clearance *clear, vertex_id vertex)
{
    const double total = (double)graph->total[metric][vertex];
    const double spent = (double)flow->at_vertex[vertex];
    const double in_fellows = graph_component_of(graph, vertex)->cycle ? fmax(total - spent, 0) : 0;
    const double kept = clear_spending(graph, flow, metric, clear, vertex) +
                        in_fellows * clear->entering[graph->vertices[vertex].component];
    return spent + in_fellows > 0 ? kept / (spent + in_fellows) : 1;
}

static void solve_below(const struct graph *graph, const struct flow *flow, metric_id metric,
                        struct clearance *clear)
{
    clear->entering = memory_zeroed(graph->component_count, sizeof(double));
    clear->below = memory_alloc(graph->vertex_count, sizeof(double));
    for (uint32_t id = 0; id < graph->component_count; id++)
        clear->entering[id] = clear_entering(graph, flow, metric, clear, id);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        clear->below[vertex] = clear_below(graph, flow, metric, clear, vertex);
}

int64_t graph_cost_under(const struct profile *profile, const bool *matches, metric_id metric)
{
    struct flow *flows = flows_create(profile);
    double *above = solve_above(profile->graph, &flows[metric], matches);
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
    const bool *matches; /* by function */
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

/* A count belongs to its function alone, so nothing below it matters. */
static double clearance_below(const struct scaling *scaling, metric_id metric, vertex_id vertex)
{
    return scaling->clear[metric].below ? scaling->clear[metric].below[vertex] : 1;
}

static double clearance_of_call(const struct scaling *scaling, metric_id metric, vertex_id callee)
{
    const struct vertex *vertex = &scaling->profile->graph->vertices[callee];
    if (scaling->matches[vertex->function])
        return 0;
    return scaling->clear[metric].entering ? scaling->clear[metric].entering[vertex->component] : 1;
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

static vertex_id surviving(const struct scaling *scaling, vertex_id vertex)
{
    return map_get(&scaling->builder.vertex_of, scaling->profile->graph->vertices[vertex].function);
}

static void scale_arc(struct scaling *scaling, arc_id arc, metric_id metric)
{
    const struct graph *graph = scaling->profile->graph;
    const struct arc ends = graph->arcs[arc];
    const int64_t cost = scaled(scaling, metric, ends.caller, graph->arc_cost[metric][arc],
                                clearance_of_call(scaling, metric, ends.callee));
    if (cost == 0 || surviving(scaling, ends.callee) == NO_ID)
        return;
    const arc_id to = graph_builder_arc(&scaling->builder, new_vertex(scaling, ends.caller),
                                        surviving(scaling, ends.callee));
    graph_builder_add_to_arc(&scaling->builder, to, metric, cost);
}

/* A cycle's calls may have no cost of their own and still be the only way to what is kept. */
static void keep_cycles_whole(struct scaling *scaling)
{
    const struct graph *graph = scaling->profile->graph;
    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
        const vertex_id caller = surviving(scaling, graph->arcs[arc].caller);
        const vertex_id callee = surviving(scaling, graph->arcs[arc].callee);
        if (caller != NO_ID && callee != NO_ID && graph_arc_is_internal(graph, arc))
            graph_builder_arc(&scaling->builder, caller, callee);
    }
}

/* Focusing makes the matches top rows. Otherwise the old ones stay. */
static struct profile *scale(struct scaling *scaling, struct error *error)
{
    const struct profile *profile = scaling->profile;
    const struct graph *graph = profile->graph;
    graph_builder_derive(&scaling->builder, profile, graph_estimate_reason);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
            scale_vertex(scaling, vertex, metric);
    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++)
        for (metric_id metric = 0; metric < profile->metrics.count; metric++)
            scale_arc(scaling, arc, metric);
    keep_cycles_whole(scaling);
    for (size_t i = 0; i < scaling->builder.vertices.count; i++) {
        struct vertex *vertex = &scaling->builder.vertices.at[i];
        vertex->is_root =
            scaling->kind == FILTER_FOCUS
                ? scaling->matches[vertex->function]
                : graph->vertices[map_get(&graph->vertex_of, vertex->function)].is_root;
    }
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        free(scaling->clear[metric].above);
        free(scaling->clear[metric].below);
        free(scaling->clear[metric].entering);
    }
    return graph_builder_finish(&scaling->builder, error);
}

struct profile *graph_filter_paths(const struct profile *profile, enum filter_kind kind,
                                   const bool *matches, struct error *error)
{
    struct scaling scaling = {.profile = profile, .kind = kind, .matches = matches};
    struct flow *flows = flows_create(profile);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        scaling.clear[metric].above = solve_above(profile->graph, &flows[metric], matches);
        if (kind != FILTER_FOCUS && profile->metrics.at[metric].kind == METRIC_COST)
            solve_below(profile->graph, &flows[metric], metric, &scaling.clear[metric]);
    }
    flows_free(flows, profile);
    return scale(&scaling, error);
}

struct profile *graph_subtrees(struct rows *rows, const id_vec *tops, struct error *error)
{
    const struct profile *profile = rows->profile;
    const uint32_t count = profile->graph->vertex_count;
    bool *roots = memory_zeroed(functions_count(profile->functions), sizeof *roots);
    struct scaling scaling = {.profile = profile, .kind = FILTER_FOCUS, .matches = roots};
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
    struct profile *result = scale(&scaling, error);
    free(roots);
    return result;
}
