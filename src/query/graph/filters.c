#include "query/graph/filters.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/flow.h"
#include "query/graph/rows.h"

#include <math.h>

/* For one metric, the shares of the costs whose stacks have no matching function. */
struct unmatched {
    double *above;    /* by vertex: of its cost, what has no match at or above it */
    double *below;    /* by vertex: of its total, what has no match below it */
    double *entering; /* by component: of a call into it, what never passes through a match */
};

static void unmatched_free(struct unmatched *unmatched)
{
    free(unmatched->above);
    free(unmatched->below);
    free(unmatched->entering);
}

static double unmatched_by_callers(const struct graph *graph, const struct flow *flow,
                                   const double *above, vertex_id vertex)
{
    const struct arc_list in = graph_arcs_into(graph, vertex);
    double share = 1;
    for (uint32_t i = 0; i < in.count; i++) {
        const arc_id arc = in.at[i];
        share -= flow->caller_share[arc] * (1 - above[graph->arcs[arc].caller]);
    }

    /* What is left of shares that add up to 1 is rounding. */
    return share > 1e-12 ? share : 0;
}

/* Works each member out from its callers, and returns the largest change. */
static double update_members(const struct graph *graph, const struct flow *flow,
                             const struct component *component, double *above)
{
    double change = 0;
    for (uint32_t i = component->size; i-- > 0;) {
        const vertex_id member = graph_members(graph, component)[i];

        /* The shares only fall, and a match starts at 0. */
        if (above[member] == 0)
            continue;

        const double share = unmatched_by_callers(graph, flow, above, member);
        change = fmax(change, fabs(above[member] - share));
        above[member] = share;
    }
    return change;
}

/* One pass, callers first, settles everything but the cycles, which are iterated. */
static double *solve_above(const struct graph *graph, const struct flow *flow, const bool *matches)
{
    enum { MOST_ROUNDS = 200 };
    double *above = memory_alloc(graph->vertex_count, sizeof *above);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        above[vertex] = matches[graph->vertices[vertex].function] ? 0 : 1;

    for (uint32_t id = graph->component_count; id-- > 0;) {
        const struct component *component = &graph->components[id];
        for (int round = 0; round < MOST_ROUNDS; round++) {
            const double change = update_members(graph, flow, component, above);
            if (!component->cycle || change <= 1e-7)
                break;
            if (!progress_poll(graph->component_count - id, graph->component_count))
                return above;
        }
    }
    return above;
}

/* A function's self cost, and the part of its calls out of its component that meets no match. */
static double unmatched_cost_at(const struct graph *graph, const struct flow *flow,
                                metric_id metric, const struct unmatched *unmatched,
                                vertex_id vertex)
{
    double sum = (double)graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        sum += (double)flow->through_arc[arc] *
               unmatched->entering[graph_callee_component(graph, arc)];
    return sum;
}

/* The share of a call into this component that never passes through a match: the cost that is
 * spent here or below with none on its stack, over the cost that had none when it arrived. */
static double unmatched_entering(const struct graph *graph, const struct flow *flow,
                                 metric_id metric, const struct unmatched *unmatched, uint32_t id)
{
    const struct component *component = &graph->components[id];
    double arrived = (double)flow->from_outside[id], spent = 0;
    for (uint32_t index = 0; index < component->size; index++) {
        const vertex_id member = graph_members(graph, component)[index];
        spent +=
            unmatched->above[member] * unmatched_cost_at(graph, flow, metric, unmatched, member);

        const struct arc_list in = graph_arcs_into(graph, member);
        for (uint32_t i = 0; i < in.count; i++) {
            const arc_id arc = in.at[i];
            arrived += (double)flow->through_arc[arc] * unmatched->above[graph->arcs[arc].caller];
        }
    }
    return arrived > 0 ? fmin(spent / arrived, 1) : 1;
}

/* A call to another member of the same cycle is taken to be like any call into that cycle. */
static double unmatched_below(const struct graph *graph, const struct flow *flow, metric_id metric,
                              const struct unmatched *unmatched, vertex_id vertex)
{
    const double own = (double)flow->at_vertex[vertex];
    double in_other_members = 0;
    if (graph_component_of(graph, vertex)->cycle)
        in_other_members = fmax((double)graph->total[metric][vertex] - own, 0);
    if (own + in_other_members <= 0)
        return 1;

    const double cost = unmatched_cost_at(graph, flow, metric, unmatched, vertex) +
                        in_other_members * unmatched->entering[graph->vertices[vertex].component];
    return cost / (own + in_other_members);
}

/* Callees first, given `above`. */
static void solve_below(const struct graph *graph, const struct flow *flow, metric_id metric,
                        struct unmatched *unmatched)
{
    unmatched->entering = memory_zeroed(graph->component_count, sizeof(double));
    for (uint32_t id = 0; id < graph->component_count && progress_step(id, graph->component_count);
         id++)
        unmatched->entering[id] = unmatched_entering(graph, flow, metric, unmatched, id);

    unmatched->below = memory_alloc(graph->vertex_count, sizeof(double));
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        unmatched->below[vertex] = unmatched_below(graph, flow, metric, unmatched, vertex);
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
    /* Only `above` is filled in for a focus, and for a count, which belongs to its function alone.
     */
    struct unmatched unmatched[COLUMN_LIMIT];
    struct graph_builder builder;
};

/* What the filter leaves of one of a vertex's figures. `below` is the unmatched share of whatever
 * the figure includes under the vertex, and so 1 for a self cost. */
static int64_t scaled(const struct scaling *scaling, metric_id metric, vertex_id vertex,
                      int64_t value, double below)
{
    const double above = scaling->unmatched[metric].above[vertex];
    if (scaling->kind == FILTER_FOCUS)
        return share_of(value, 1 - above);

    const int64_t without_match = share_of(value, above * below);
    return scaling->kind == FILTER_DROP ? without_match : value - without_match;
}

static double unmatched_in_total(const struct scaling *scaling, metric_id metric, vertex_id vertex)
{
    const double *below = scaling->unmatched[metric].below;
    return below ? below[vertex] : 1;
}

static double unmatched_in_call(const struct scaling *scaling, metric_id metric, vertex_id callee)
{
    const struct vertex *vertex = &scaling->profile->graph->vertices[callee];
    if (scaling->matches[vertex->function])
        return 0;

    const double *entering = scaling->unmatched[metric].entering;
    return entering ? entering[vertex->component] : 1;
}

static vertex_id new_vertex(struct scaling *scaling, vertex_id vertex)
{
    return graph_builder_vertex(&scaling->builder,
                                scaling->profile->graph->vertices[vertex].function);
}

/* NO_ID if nothing is left of the vertex. */
static vertex_id find_new_vertex(const struct scaling *scaling, vertex_id vertex)
{
    return map_get(&scaling->builder.vertex_of, scaling->profile->graph->vertices[vertex].function);
}

static void scale_vertex(struct scaling *scaling, vertex_id vertex, metric_id metric)
{
    const struct graph *graph = scaling->profile->graph;
    const int64_t self = scaled(scaling, metric, vertex, graph->self[metric][vertex], 1);
    const int64_t total = scaled(scaling, metric, vertex, graph->total[metric][vertex],
                                 unmatched_in_total(scaling, metric, vertex));
    if (self == 0 && total == 0)
        return;

    const vertex_id to = new_vertex(scaling, vertex);
    graph_builder_add_self(&scaling->builder, to, metric, self);
    graph_builder_add_total(&scaling->builder, to, metric, total);

    if (scaling->profile->metrics.at[metric].kind == METRIC_COUNT) {
        const int64_t recursive = graph->vertices[vertex].recursive_calls;
        graph_builder_add_recursive_calls(&scaling->builder, to,
                                          scaled(scaling, metric, vertex, recursive, 1));
    }
}

static void scale_arc(struct scaling *scaling, arc_id arc, metric_id metric)
{
    const struct graph *graph = scaling->profile->graph;
    const struct arc ends = graph->arcs[arc];
    const int64_t cost = scaled(scaling, metric, ends.caller, graph->arc_cost[metric][arc],
                                unmatched_in_call(scaling, metric, ends.callee));
    const vertex_id callee = cost ? find_new_vertex(scaling, ends.callee) : NO_ID;
    if (callee == NO_ID)
        return;

    const arc_id to =
        graph_builder_arc(&scaling->builder, new_vertex(scaling, ends.caller), callee);
    graph_builder_add_to_arc(&scaling->builder, to, metric, cost);
}

/* A cycle's calls may have no cost of their own and still be the only way to what is kept. */
static void keep_cycles_whole(struct scaling *scaling)
{
    const struct graph *graph = scaling->profile->graph;
    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++) {
        if (!graph_arc_is_internal(graph, arc))
            continue;

        const vertex_id caller = find_new_vertex(scaling, graph->arcs[arc].caller);
        const vertex_id callee = find_new_vertex(scaling, graph->arcs[arc].callee);
        if (caller != NO_ID && callee != NO_ID)
            graph_builder_arc(&scaling->builder, caller, callee);
    }
}

/* Focusing makes the matches top rows. Otherwise the old ones stay. */
static void mark_roots(struct scaling *scaling)
{
    const struct graph *graph = scaling->profile->graph;
    for (size_t i = 0; i < scaling->builder.vertices.count; i++) {
        struct vertex *vertex = &scaling->builder.vertices.at[i];
        if (scaling->kind == FILTER_FOCUS)
            vertex->is_root = scaling->matches[vertex->function];
        else
            vertex->is_root = graph->vertices[map_get(&graph->vertex_of, vertex->function)].is_root;
    }
}

/* Builds the new graph, and frees the shares. */
static struct profile *scale(struct scaling *scaling, struct error *error)
{
    const struct profile *profile = scaling->profile;
    const struct graph *graph = profile->graph;
    graph_builder_derive(&scaling->builder, profile, graph_estimate_reason);

    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        for (vertex_id vertex = 0;
             vertex < graph->vertex_count && progress_step(vertex, graph->vertex_count); vertex++)
            scale_vertex(scaling, vertex, metric);
    for (arc_id arc = 0; arc < graph->arc_count && progress_step(arc, graph->arc_count); arc++)
        for (metric_id metric = 0; metric < profile->metrics.count; metric++)
            scale_arc(scaling, arc, metric);
    keep_cycles_whole(scaling);
    mark_roots(scaling);

    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        unmatched_free(&scaling->unmatched[metric]);
    return graph_builder_finish(&scaling->builder, error);
}

struct profile *graph_filter_paths(const struct profile *profile, enum filter_kind kind,
                                   const bool *matches, struct error *error)
{
    struct scaling scaling = {.profile = profile, .kind = kind, .matches = matches};
    struct flow *flows = flows_create(profile);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        struct unmatched *unmatched = &scaling.unmatched[metric];
        unmatched->above = solve_above(profile->graph, &flows[metric], matches);
        if (kind != FILTER_FOCUS && profile->metrics.at[metric].kind == METRIC_COST)
            solve_below(profile->graph, &flows[metric], metric, unmatched);
    }
    flows_free(flows, profile);
    return scale(&scaling, error);
}

/* By vertex: the share of its cost that lies under none of the rows. To be freed. */
static double *shares_outside(struct rows *rows, const id_vec *tops, metric_id metric)
{
    const uint32_t count = rows->profile->graph->vertex_count;
    double *outside = memory_alloc(count, sizeof *outside);
    for (vertex_id vertex = 0; vertex < count; vertex++)
        outside[vertex] = 1;

    for (size_t i = 0; i < tops->count && progress_poll(i, tops->count); i++) {
        double *inside = graph_rows_shares(rows, tops->at[i], metric);
        for (vertex_id vertex = 0; vertex < count; vertex++)
            outside[vertex] -= inside[vertex];
        free(inside);
    }
    return outside;
}

/* A zoom is a focus on rows instead of functions. */
struct profile *graph_subtrees(struct rows *rows, const id_vec *tops, struct error *error)
{
    const struct profile *profile = rows->profile;
    bool *roots = memory_zeroed(functions_count(profile->functions), sizeof *roots);
    for (size_t i = 0; i < tops->count; i++)
        roots[rows_function(rows, tops->at[i])] = true;

    struct scaling scaling = {.profile = profile, .kind = FILTER_FOCUS, .matches = roots};
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        scaling.unmatched[metric].above = shares_outside(rows, tops, metric);

    struct profile *result = scale(&scaling, error);
    free(roots);
    return result;
}
