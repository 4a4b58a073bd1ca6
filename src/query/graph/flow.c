#include "query/graph/flow.h"

#include "base/arithmetic.h"
#include "model/graph_totals.h"

#include <math.h>

static int64_t spent_at(const struct flow *flow, const struct graph *graph, metric_id metric,
                        vertex_id vertex)
{
    int64_t sum = graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        sum = saturating_add(sum, flow->through_arc[arc]);
    return sum;
}

/* How many calls of a component came from nowhere. Nothing counts the call of a program's start. */
static int64_t calls_from_outside(const struct graph *graph, const struct component *component,
                                  metric_id calls, int64_t entering)
{
    int64_t unseen = 0;
    for (uint32_t i = 0; i < component->size; i++)
        unseen = saturating_add(
            unseen, graph_unseen_calls(graph, graph_members(graph, component)[i], calls));
    return unseen || entering ? unseen : 1;
}

static void list_entrances(const struct graph *graph, const struct component *component,
                           id_vec *arcs)
{
    arcs->count = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        for (arc_id in = graph->first_in[member]; in < graph->first_in[member + 1]; in++)
            if (!graph_arc_is_internal(graph, graph->in[in]))
                vec_push(arcs, graph->in[in]);
    }
}

/* In proportion to what the arcs state, or evenly if they state nothing. */
static void share_among_entrances(struct flow *flow, const int64_t *stated, const id_vec *arcs,
                                  int64_t amount)
{
    double sum = 0, so_far = 0;
    int64_t exact_sum = 0, given = 0;
    for (size_t i = 0; i < arcs->count; i++) {
        sum += fabs((double)stated[arcs->at[i]]);
        exact_sum = saturating_add(exact_sum, stated[arcs->at[i]]);
    }
    for (size_t i = 0; i < arcs->count; i++) {
        const arc_id arc = arcs->at[i];
        so_far += sum > 0 ? fabs((double)stated[arc]) : 1;
        const int64_t due = share_of(amount, so_far / (sum > 0 ? sum : (double)arcs->count));
        flow->through_arc[arc] = exact_sum == amount ? stated[arc] : due - given;
        given = due;
    }
}

/* What enters a component is exactly what it spends, even where the file's figures disagree. */
static void fill_component(const struct profile *profile, struct flow *flow, metric_id metric,
                           uint32_t id, id_vec *entrances)
{
    const struct graph *graph = profile->graph;
    const struct component *component = &graph->components[id];
    const int64_t entering = graph_entering(graph, component, metric);
    int64_t whole = 0;
    bool is_root = false;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        flow->at_vertex[member] = spent_at(flow, graph, metric, member);
        whole = saturating_add(whole, flow->at_vertex[member]);
        is_root |= graph->vertices[member].is_root;
    }
    list_entrances(graph, component, entrances);
    int64_t outside = 0;
    if (entrances->count == 0) {
        outside = whole;
    } else if (is_root && profile->metrics.at[metric].kind == METRIC_COUNT) {
        const int64_t calls = calls_from_outside(graph, component, metric, entering);
        outside = share_of(whole, ratio_of(calls, saturating_add(calls, entering)));
    } else if (is_root && entering >= 0 && whole > entering) {
        /* In an estimate, each arc may have lost a unit to rounding. */
        const bool is_rounding = profile->metrics.at[metric].accuracy == ACCURACY_ESTIMATED &&
                                 entering > 0 && (uint64_t)(whole - entering) <= entrances->count;
        outside = is_rounding ? 0 : whole - entering;
    }
    flow->in_component[id] = whole;
    flow->from_outside[id] = outside;
    share_among_entrances(flow, graph->arc_cost[metric], entrances, whole - outside);
}

static double sum_callers(const struct graph *graph, const int64_t *weight, vertex_id vertex,
                          bool only_internal)
{
    double sum = 0;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        const arc_id arc = graph->in[in];
        if (graph->arcs[arc].caller != vertex &&
            (!only_internal || graph_arc_is_internal(graph, arc)))
            sum += fabs((double)weight[arc]);
    }
    return sum;
}

/* The count that goes with a metric: in a comparison, that of the same side. */
static metric_id count_beside(const struct profile *profile, metric_id metric)
{
    const metric_id calls = metrics_find_count(&profile->metrics);
    return calls != NO_ID && metric >= profile_metric_count(profile)
               ? profile_baseline(profile, calls)
               : calls;
}

/* gprof gives the calls inside a cycle no cost, so there the call counts decide. */
static void share_among_callers(const struct profile *profile, struct flow *flow, metric_id metric,
                                vertex_id vertex)
{
    const struct graph *graph = profile->graph;
    const bool in_cycle = graph_component_of(graph, vertex)->cycle;
    const metric_id calls = count_beside(profile, metric);
    const bool by_calls =
        in_cycle && calls != NO_ID &&
        (metric == calls || sum_callers(graph, graph->arc_cost[metric], vertex, true) == 0);
    const int64_t *weight =
        in_cycle ? graph->arc_cost[by_calls ? calls : metric] : flow->through_arc;
    double sum = sum_callers(graph, weight, vertex, false);
    const int64_t outside = flow->from_outside[graph->vertices[vertex].component];
    if (graph->vertices[vertex].is_root && outside)
        sum += by_calls ? (double)MAX(graph_unseen_calls(graph, vertex, calls), 1)
                        : fabs((double)outside);
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        const arc_id arc = graph->in[in];
        if (graph->arcs[arc].caller != vertex && weight[arc])
            flow->caller_share[arc] = fabs((double)weight[arc]) / sum;
    }
}

struct flow *flows_create(const struct profile *profile)
{
    const struct graph *graph = profile->graph;
    struct flow *flows = memory_alloc(profile->metrics.count, sizeof *flows);
    id_vec entrances = {0};
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        struct flow *flow = &flows[metric];
        *flow = (struct flow){memory_zeroed(graph->arc_count, sizeof(int64_t)),
                              memory_zeroed(graph->vertex_count, sizeof(int64_t)),
                              memory_zeroed(graph->component_count, sizeof(int64_t)),
                              memory_zeroed(graph->component_count, sizeof(int64_t)),
                              memory_zeroed(graph->arc_count, sizeof(double))};
        for (uint32_t id = 0; id < graph->component_count; id++)
            fill_component(profile, flow, metric, id, &entrances);
        for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
            share_among_callers(profile, flow, metric, vertex);
    }
    vec_free(&entrances);
    return flows;
}

void flows_free(struct flow *flows, const struct profile *profile)
{
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        free(flows[metric].through_arc);
        free(flows[metric].at_vertex);
        free(flows[metric].in_component);
        free(flows[metric].from_outside);
        free(flows[metric].caller_share);
    }
    free(flows);
}
