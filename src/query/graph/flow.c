#include "query/graph/flow.h"

#include "base/arithmetic.h"
#include "base/progress.h"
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
    return unseen == 0 && entering == 0 ? 1 : unseen;
}

static void list_entering_arcs(const struct graph *graph, const struct component *component,
                               id_vec *arcs)
{
    arcs->count = 0;
    for (uint32_t member = 0; member < component->size; member++) {
        const struct arc_list in = graph_arcs_into(graph, graph_members(graph, component)[member]);
        for (uint32_t i = 0; i < in.count; i++)
            if (!graph_arc_is_internal(graph, in.at[i]))
                vec_push(arcs, in.at[i]);
    }
}

/* In proportion to what the arcs state, or evenly if they state nothing. The shares are cut from a
 * running sum, so that rounding loses nothing. */
static void share_among_arcs(struct flow *flow, const int64_t *stated, const id_vec *arcs,
                             int64_t amount)
{
    double magnitude = 0;
    for (size_t i = 0; i < arcs->count; i++)
        magnitude += fabs((double)stated[arcs->at[i]]);
    const bool evenly = magnitude == 0;
    const double whole = evenly ? (double)arcs->count : magnitude;

    double so_far = 0;
    int64_t given = 0;
    for (size_t i = 0; i < arcs->count; i++) {
        const arc_id arc = arcs->at[i];
        so_far += evenly ? 1 : fabs((double)stated[arc]);
        const int64_t due = share_of(amount, so_far / whole);
        flow->through_arc[arc] = due - given;
        given = due;
    }
}

/* How much of the cost of a root that also has callers is not theirs. */
static int64_t cost_from_outside(const struct profile *profile, metric_id metric,
                                 const struct component *component, int64_t whole, size_t arc_count)
{
    const int64_t entering = graph_entering(profile->graph, component, metric);
    if (profile->metrics.at[metric].kind == METRIC_COUNT) {
        const int64_t calls = calls_from_outside(profile->graph, component, metric, entering);
        return share_of(whole, ratio_of(calls, saturating_add(calls, entering)));
    }
    if (entering < 0 || whole <= entering)
        return 0;

    /* In an estimate, each arc may have lost a unit to rounding. */
    const bool is_rounding = profile->metrics.at[metric].accuracy == ACCURACY_ESTIMATED &&
                             entering > 0 && (uint64_t)(whole - entering) <= arc_count;
    return is_rounding ? 0 : whole - entering;
}

/* What enters a component is exactly what it spends, even where the file's figures disagree. */
static void fill_component(const struct profile *profile, struct flow *flow, metric_id metric,
                           uint32_t id, const id_vec *entering)
{
    const struct graph *graph = profile->graph;
    const struct component *component = &graph->components[id];
    int64_t whole = 0;
    bool is_root = false;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        flow->at_vertex[member] = spent_at(flow, graph, metric, member);
        whole = saturating_add(whole, flow->at_vertex[member]);
        is_root |= graph->vertices[member].is_root;
    }
    flow->in_component[id] = whole;

    if (entering->count == 0)
        flow->from_outside[id] = whole;
    else if (is_root)
        flow->from_outside[id] =
            cost_from_outside(profile, metric, component, whole, entering->count);

    const int64_t *stated = graph->arc_cost[metric];
    const int64_t through_arcs = whole - flow->from_outside[id];
    if (graph_entering(graph, component, metric) != through_arcs) {
        share_among_arcs(flow, stated, entering, through_arcs);
        return;
    }
    for (size_t i = 0; i < entering->count; i++)
        flow->through_arc[entering->at[i]] = stated[entering->at[i]];
}

static bool has_cost_from_its_cycle(const struct graph *graph, vertex_id vertex, metric_id metric)
{
    const struct arc_list in = graph_arcs_into(graph, vertex);
    for (uint32_t i = 0; i < in.count; i++) {
        const arc_id arc = in.at[i];
        const bool is_self_call = graph->arcs[arc].caller == vertex;
        if (!is_self_call && graph_arc_is_internal(graph, arc) && graph->arc_cost[metric][arc])
            return true;
    }
    return false;
}

/* The count that goes with a metric: in a comparison, that of the same side. */
static metric_id count_beside(const struct profile *profile, metric_id metric)
{
    const metric_id calls = metrics_find_count(&profile->metrics);
    const bool is_baseline = metric >= profile_metric_count(profile);
    return calls != NO_ID && is_baseline ? profile_baseline(profile, calls) : calls;
}

static void share_among_callers(const struct profile *profile, struct flow *flow, metric_id metric,
                                vertex_id vertex)
{
    const struct graph *graph = profile->graph;
    const metric_id calls = count_beside(profile, metric);

    /* No flow passes along the arcs inside a cycle, so there the stated costs decide. gprof states
     * none, and then the call counts do. */
    const int64_t *weights = flow->through_arc;
    bool by_calls = false;
    if (graph_component_of(graph, vertex)->cycle) {
        by_calls =
            calls != NO_ID && (metric == calls || !has_cost_from_its_cycle(graph, vertex, metric));
        weights = graph->arc_cost[by_calls ? calls : metric];
    }

    const struct arc_list in = graph_arcs_into(graph, vertex);
    double sum = 0;
    for (uint32_t i = 0; i < in.count; i++)
        if (graph->arcs[in.at[i]].caller != vertex)
            sum += fabs((double)weights[in.at[i]]);

    /* What comes from outside takes its part too, so a root's callers share less than the whole. */
    const int64_t outside = flow->from_outside[graph->vertices[vertex].component];
    if (graph->vertices[vertex].is_root && outside)
        sum += by_calls ? (double)MAX(graph_unseen_calls(graph, vertex, calls), 1)
                        : fabs((double)outside);

    for (uint32_t i = 0; i < in.count; i++) {
        const arc_id arc = in.at[i];
        if (graph->arcs[arc].caller != vertex && weights[arc])
            flow->caller_share[arc] = fabs((double)weights[arc]) / sum;
    }
}

struct flow *flows_create(const struct profile *profile)
{
    const struct graph *graph = profile->graph;
    struct flow *flows = memory_alloc(profile->metrics.count, sizeof *flows);
    id_vec entering = {0};
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        struct flow *flow = &flows[metric];
        *flow =
            (struct flow){.through_arc = memory_zeroed(graph->arc_count, sizeof(int64_t)),
                          .at_vertex = memory_zeroed(graph->vertex_count, sizeof(int64_t)),
                          .in_component = memory_zeroed(graph->component_count, sizeof(int64_t)),
                          .from_outside = memory_zeroed(graph->component_count, sizeof(int64_t)),
                          .caller_share = memory_zeroed(graph->arc_count, sizeof(double))};

        /* Callees come first, so the flow out of a component is known by its turn. */
        for (uint32_t id = 0; id < graph->component_count; id++) {
            progress_step(id, graph->component_count);
            list_entering_arcs(graph, &graph->components[id], &entering);
            fill_component(profile, flow, metric, id, &entering);
        }
        progress_poll(metric, profile->metrics.count);
        for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
            share_among_callers(profile, flow, metric, vertex);
    }
    vec_free(&entering);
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
