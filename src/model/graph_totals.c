#include "model/graph_totals.h"

#include "base/arithmetic.h"

int64_t graph_entering(const struct graph *graph, const struct component *component,
                       metric_id metric)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id vertex = graph_members(graph, component)[i];
        for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
            if (!graph_arc_is_internal(graph, graph->in[in]))
                sum = saturating_add(sum, graph->arc_cost[metric][graph->in[in]]);
    }
    return sum;
}

/* Shares a component's total among the arcs that enter it, by call count. The shares are cut from
 * a running sum, so that rounding loses nothing. */
static void apportion(struct graph *graph, const struct component *component, metric_id metric,
                      metric_id calls, int64_t total)
{
    const int64_t all_calls = graph_entering(graph, component, calls);
    int64_t calls_so_far = 0, given = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id vertex = graph_members(graph, component)[i];
        for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
            const arc_id arc = graph->in[in];
            if (!graph_arc_is_internal(graph, arc))
                calls_so_far = saturating_add(calls_so_far, graph->arc_cost[calls][arc]);
            const int64_t due = share_of(total, ratio_of(calls_so_far, all_calls));
            graph->arc_cost[metric][arc] = due - given;
            given = due;
        }
    }
}

/* The self cost and the calls to other functions; those inside a cycle only if `internal`. */
static int64_t own_cost(const struct graph *graph, vertex_id vertex, metric_id metric,
                        bool internal)
{
    int64_t sum = graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        if (internal ? graph->arcs[arc].callee != vertex : !graph_arc_is_internal(graph, arc))
            sum = saturating_add(sum, graph->arc_cost[metric][arc]);
    return sum;
}

static void total_costs(struct graph *graph, metric_id metric, metric_id calls,
                        const uint64_t *stated)
{
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *component = &graph->components[id];
        const vertex_id *members = graph_members(graph, component);
        int64_t whole = 0;
        for (uint32_t i = 0; i < component->size; i++)
            whole = saturating_add(whole, own_cost(graph, members[i], metric, false));
        graph->component_total[metric][id] = whole;
        if (graph->kind == GRAPH_APPORTIONED)
            apportion(graph, component, metric, calls, whole);
        for (uint32_t i = 0; i < component->size; i++) {
            if (stated[members[i]] >> metric & 1)
                continue;
            const int64_t total =
                component->cycle ? own_cost(graph, members[i], metric, true) : whole;
            graph->total[metric][members[i]] = MIN(total, whole);
        }
    }
}

/* Rounding, in the file or in an estimate, must not put a total outside these bounds. */
static void bound_totals(struct graph *graph, metric_id metric)
{
    const int64_t most = graph->grand_total[metric];
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        int64_t *total = &graph->total[metric][vertex];
        *total = MAX(graph->self[metric][vertex], MIN(*total, most));
    }
    for (uint32_t id = 0; id < graph->component_count; id++)
        graph->component_total[metric][id] = MIN(graph->component_total[metric][id], most);
}

static void total_counts(struct graph *graph, metric_id metric)
{
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        graph->total[metric][vertex] = graph->self[metric][vertex];
        graph->component_total[metric][graph->vertices[vertex].component] +=
            graph->self[metric][vertex];
    }
}

int64_t graph_unseen_calls(const struct graph *graph, vertex_id vertex, metric_id calls)
{
    int64_t unseen = graph->self[calls][vertex];
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        if (graph->calls_include_recursion || graph->arcs[graph->in[in]].caller != vertex)
            unseen = saturating_add(unseen, -graph->arc_cost[calls][graph->in[in]]);
    return MAX(unseen, 0);
}

static bool has_outside_caller(const struct graph *graph, vertex_id vertex)
{
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        if (!graph_arc_is_internal(graph, graph->in[in]))
            return true;
    return false;
}

/* Whether a component cost more than the calls into it. Only exact costs can show that. */
static bool has_unseen_cost(const struct graph *graph, const struct metrics *metrics, uint32_t id)
{
    for (metric_id metric = 0; metric < metrics->count; metric++)
        if (metrics->at[metric].kind == METRIC_COST &&
            metrics->at[metric].accuracy == ACCURACY_EXACT &&
            share_of(graph->component_total[metric][id], 0.99) >
                graph_entering(graph, &graph->components[id], metric))
            return true;
    return false;
}

/* "No callers" alone would miss the true root of a program that re-enters its first function. */
static void find_root(struct graph *graph, const struct metrics *metrics, uint32_t id)
{
    const metric_id calls = metrics_find_count(metrics);
    const int64_t *total = graph->total[metrics->preferred];
    const struct component *component = &graph->components[id];
    vertex_id root = graph_members(graph, component)[0];
    bool called = false, unseen = false;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        const bool member_unseen =
            graph->vertices[member].is_root ||
            (calls != NO_ID && metrics->at[calls].accuracy == ACCURACY_EXACT &&
             graph_unseen_calls(graph, member, calls) > 0);
        graph->vertices[member].is_root = false;
        if (member_unseen == unseen ? total[member] >= total[root] : member_unseen)
            root = member;
        unseen |= member_unseen;
        called |= has_outside_caller(graph, member);
    }
    graph->vertices[root].is_root = !called || unseen || has_unseen_cost(graph, metrics, id);
}

/* A member of a cycle can cost no more than the calls into it. That is still only a bound, unless
 * the file has told the levels of its recursion apart. Returns whether it is. */
static bool bound_members(struct graph *graph, const struct component *component, metric_id metric,
                          const uint64_t *stated)
{
    const vertex_id *members = graph_members(graph, component);
    for (uint32_t i = 0; i < component->size; i++)
        if (stated[members[i]] >> metric & 1)
            return false;
    const int64_t whole = graph->component_total[metric][graph->vertices[members[0]].component];
    const int64_t from_outside =
        MAX(saturating_add(whole, -graph_entering(graph, component, metric)), 0);
    for (uint32_t i = 0; i < component->size; i++) {
        int64_t called = from_outside;
        for (arc_id in = graph->first_in[members[i]]; in < graph->first_in[members[i] + 1]; in++)
            if (graph->arcs[graph->in[in]].caller != members[i])
                called = saturating_add(called, graph->arc_cost[metric][graph->in[in]]);
        if (called >= graph->self[metric][members[i]])
            graph->total[metric][members[i]] = MIN(graph->total[metric][members[i]], called);
    }
    return whole != 0;
}

static void bound_cycles(struct profile *profile, const uint64_t *stated)
{
    struct graph *graph = profile->graph;
    bool any_bound = false;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        for (uint32_t id = 0;
             profile->metrics.at[metric].kind == METRIC_COST && id < graph->component_count; id++)
            any_bound |= graph->components[id].cycle &&
                         bound_members(graph, &graph->components[id], metric, stated);
    if (any_bound)
        metrics_mark_estimated(&profile->metrics, ACCURACY_TOTALS_ESTIMATED,
                               "The file does not tell the levels of mutual recursion apart, so "
                               "the total of a member of a cycle is an upper bound. Self costs, "
                               "other totals and the cycle's own total are exact.");
}

void graph_compute_totals(struct profile *profile, const uint64_t *stated)
{
    struct graph *graph = profile->graph;
    const struct metrics *metrics = &profile->metrics;
    const metric_id calls = metrics_find_count(metrics);
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        graph->component_total[metric] = memory_zeroed(graph->component_count, sizeof(int64_t));
        if (metrics->at[metric].kind == METRIC_COUNT)
            total_counts(graph, metric);
        else
            total_costs(graph, metric, calls, stated);
        if (!(profile->negative >> metric & 1))
            bound_totals(graph, metric);
    }
    for (uint32_t id = 0; id < graph->component_count; id++)
        find_root(graph, metrics, id);
    if (graph->kind == GRAPH_MEASURED)
        bound_cycles(profile, stated);
}
