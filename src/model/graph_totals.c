#include "model/graph_totals.h"

#include "base/arithmetic.h"
#include "base/progress.h"

int64_t graph_entering(const struct graph *graph, const struct component *component,
                       metric_id metric)
{
    int64_t sum = 0;
    for (uint32_t member = 0; member < component->size; member++) {
        const struct arc_list in = graph_arcs_into(graph, graph_members(graph, component)[member]);
        for (uint32_t i = 0; i < in.count; i++)
            if (!graph_arc_is_internal(graph, in.at[i]))
                sum = saturating_add(sum, graph->arc_cost[metric][in.at[i]]);
    }
    return sum;
}

/* The sum of `metric` over the arcs into a vertex from the other vertices. */
static int64_t from_other_callers(const struct graph *graph, vertex_id vertex, metric_id metric)
{
    const struct arc_list in = graph_arcs_into(graph, vertex);
    int64_t sum = 0;
    for (uint32_t i = 0; i < in.count; i++)
        if (graph->arcs[in.at[i]].caller != vertex)
            sum = saturating_add(sum, graph->arc_cost[metric][in.at[i]]);
    return sum;
}

static bool is_stated(const uint64_t *stated, vertex_id vertex, metric_id metric)
{
    return stated[vertex] >> metric & 1;
}

/* Shares a component's total among the arcs that enter it, by call count. The shares are cut from
 * a running sum, so that rounding loses nothing. */
static void apportion(struct graph *graph, const struct component *component, metric_id metric,
                      metric_id calls, int64_t total)
{
    const int64_t all_calls = graph_entering(graph, component, calls);
    int64_t calls_so_far = 0, given = 0;
    for (uint32_t member = 0; member < component->size; member++) {
        const struct arc_list in = graph_arcs_into(graph, graph_members(graph, component)[member]);
        for (uint32_t i = 0; i < in.count; i++) {
            const arc_id arc = in.at[i];
            if (!graph_arc_is_internal(graph, arc))
                calls_so_far = saturating_add(calls_so_far, graph->arc_cost[calls][arc]);

            const int64_t due = share_of(total, ratio_of(calls_so_far, all_calls));
            graph->arc_cost[metric][arc] = due - given;
            given = due;
        }
    }
}

/* The self costs of the members, and their calls that leave the component. */
static int64_t component_cost(const struct graph *graph, const struct component *component,
                              metric_id metric)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        sum = saturating_add(sum, graph->self[metric][member]);
        for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++)
            if (!graph_arc_is_internal(graph, arc))
                sum = saturating_add(sum, graph->arc_cost[metric][arc]);
    }
    return sum;
}

/* The self cost, and the calls to any other function. */
static int64_t vertex_cost(const struct graph *graph, vertex_id vertex, metric_id metric)
{
    int64_t sum = graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        if (graph->arcs[arc].callee != vertex)
            sum = saturating_add(sum, graph->arc_cost[metric][arc]);
    return sum;
}

/* Callees come first, so an arc is apportioned before its caller's total needs it. */
static void total_costs(struct graph *graph, metric_id metric, metric_id calls,
                        const uint64_t *stated)
{
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *component = &graph->components[id];
        const int64_t whole = component_cost(graph, component, metric);
        graph->component_total[metric][id] = whole;
        if (graph->kind == GRAPH_APPORTIONED)
            apportion(graph, component, metric, calls, whole);

        for (uint32_t i = 0; i < component->size; i++) {
            const vertex_id member = graph_members(graph, component)[i];
            if (is_stated(stated, member, metric))
                continue;
            const int64_t total = component->cycle ? vertex_cost(graph, member, metric) : whole;
            graph->total[metric][member] = MIN(total, whole);
        }
    }
}

/* Rounding, in the file or in an estimate, must not put a total under its function's self cost or
 * over the whole profile's. */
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
        const int64_t count = graph->self[metric][vertex];
        graph->total[metric][vertex] = count;
        graph->component_total[metric][graph->vertices[vertex].component] += count;
    }
}

int64_t graph_unseen_calls(const struct graph *graph, vertex_id vertex, metric_id calls)
{
    const struct arc_list in = graph_arcs_into(graph, vertex);
    int64_t unseen = graph->self[calls][vertex];
    for (uint32_t i = 0; i < in.count; i++)
        if (graph->calls_include_recursion || graph->arcs[in.at[i]].caller != vertex)
            unseen = saturating_add(unseen, -graph->arc_cost[calls][in.at[i]]);
    return MAX(unseen, 0);
}

static bool has_outside_caller(const struct graph *graph, vertex_id vertex)
{
    const struct arc_list in = graph_arcs_into(graph, vertex);
    for (uint32_t i = 0; i < in.count; i++)
        if (!graph_arc_is_internal(graph, in.at[i]))
            return true;
    return false;
}

/* Whether a component cost clearly more than the calls into it. Only exact costs can show that. */
static bool has_unseen_cost(const struct graph *graph, const struct metrics *metrics, uint32_t id)
{
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        if (metrics->at[metric].kind != METRIC_COST ||
            metrics->at[metric].accuracy != ACCURACY_EXACT)
            continue;

        const int64_t nearly_all = share_of(graph->component_total[metric][id], 0.99);
        if (nearly_all > graph_entering(graph, &graph->components[id], metric))
            return true;
    }
    return false;
}

/* Either the builder said so, or the function was called more often than its arcs say. */
static bool has_unseen_caller(const struct graph *graph, const struct metrics *metrics,
                              vertex_id vertex)
{
    if (graph->vertices[vertex].is_root)
        return true;

    const metric_id calls = metrics_find_count(metrics);
    return calls != NO_ID && metrics->at[calls].accuracy == ACCURACY_EXACT &&
           graph_unseen_calls(graph, vertex, calls) > 0;
}

/* "No callers" alone would miss the true root of a program that re-enters its first function. Of
 * a cycle's members, one with an unseen caller is preferred, and then the costliest. */
static void find_root(struct graph *graph, const struct metrics *metrics, uint32_t id)
{
    const int64_t *total = graph->total[metrics->preferred];
    const struct component *component = &graph->components[id];
    vertex_id best = graph_members(graph, component)[0];
    bool best_is_unseen = false, is_called = false;

    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        const bool is_unseen = has_unseen_caller(graph, metrics, member);
        const bool is_better =
            is_unseen == best_is_unseen ? total[member] >= total[best] : is_unseen;
        if (is_better) {
            best = member;
            best_is_unseen = is_unseen;
        }
        is_called |= has_outside_caller(graph, member);
        graph->vertices[member].is_root = false;
    }

    graph->vertices[best].is_root =
        !is_called || best_is_unseen || has_unseen_cost(graph, metrics, id);
}

/* A member of a cycle can cost no more than the calls into it. That is still only a bound, unless
 * the file has told the levels of its recursion apart. Returns whether the totals are bounds. */
static bool bound_members(struct graph *graph, uint32_t id, metric_id metric,
                          const uint64_t *stated)
{
    const struct component *cycle = &graph->components[id];
    const vertex_id *members = graph_members(graph, cycle);
    for (uint32_t i = 0; i < cycle->size; i++)
        if (is_stated(stated, members[i], metric))
            return false;

    const int64_t whole = graph->component_total[metric][id];
    const int64_t unseen = MAX(saturating_add(whole, -graph_entering(graph, cycle, metric)), 0);
    for (uint32_t i = 0; i < cycle->size; i++) {
        const vertex_id member = members[i];
        const int64_t called = saturating_add(unseen, from_other_callers(graph, member, metric));
        if (called >= graph->self[metric][member])
            graph->total[metric][member] = MIN(graph->total[metric][member], called);
    }
    return whole != 0;
}

static void bound_cycles(struct profile *profile, const uint64_t *stated)
{
    struct graph *graph = profile->graph;
    bool any_bound = false;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        if (profile->metrics.at[metric].kind != METRIC_COST)
            continue;
        for (uint32_t id = 0; id < graph->component_count; id++)
            if (graph->components[id].cycle && bound_members(graph, id, metric, stated))
                any_bound = true;
    }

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
        if (!progress_poll(metric, metrics->count))
            return;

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
