#include "query/graph_flow.h"

#include "base/arithmetic.h"
#include "model/graph_totals.h"

/* The self cost and the calls that leave the component. */
static int64_t spent_at(const struct graph *graph, const struct flow *flow, metric_id metric,
                        vertex_id vertex)
{
    int64_t sum = graph->self[metric][vertex];
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
        sum = saturating_add(sum, flow->through_arc[arc]);
    return sum;
}

static void fill_component(const struct profile *profile, struct flow *flow, metric_id metric,
                           uint32_t id)
{
    const struct graph *graph = profile->graph;
    const struct component *component = &graph->components[id];
    const vertex_id *members = &graph->members[component->first_member];
    const bool is_count = profile->metrics.at[metric].kind == METRIC_COUNT;
    int64_t whole = 0, brought = 0, calls = graph_entering(graph, component, metric);
    bool is_root = false;
    for (uint32_t i = 0; i < component->size; i++) {
        whole = saturating_add(whole, spent_at(graph, flow, metric, members[i]));
        is_root |= graph->vertices[members[i]].is_root;
    }
    calls = saturating_add(calls, is_root);
    for (uint32_t i = 0; i < component->size; i++) {
        for (arc_id in = graph->first_in[members[i]]; in < graph->first_in[members[i] + 1]; in++) {
            const arc_id arc = graph->in[in];
            const int64_t cost = graph->arc_cost[metric][arc];
            if (!graph_arc_is_internal(graph, arc))
                flow->through_arc[arc] = is_count ? share_of(whole, ratio_of(cost, calls)) : cost;
            brought = saturating_add(brought, flow->through_arc[arc]);
        }
    }
    flow->in_component[id] = whole;
    flow->from_outside[id] = is_root && whole > brought ? saturating_add(whole, -brought) : 0;
}

/* The sum over a function's callers, apart from itself; `internal` gets the part from its cycle. */
static double sum_callers(const struct graph *graph, const int64_t *weight, vertex_id vertex,
                          double *internal)
{
    double sum = *internal = 0;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        const arc_id arc = graph->in[in];
        const double part = graph->arcs[arc].caller == vertex ? 0 : (double)MAX(weight[arc], 0);
        sum += part;
        *internal += graph_arc_is_internal(graph, arc) ? part : 0;
    }
    return sum;
}

static void share_among_callers(const struct profile *profile, struct flow *flow, metric_id metric,
                                vertex_id vertex)
{
    const struct graph *graph = profile->graph;
    const uint32_t component = graph->vertices[vertex].component;
    const metric_id calls = metrics_find_count(&profile->metrics);
    const int64_t *weight = graph->arc_cost[metric];
    double internal, sum = sum_callers(graph, weight, vertex, &internal);
    /* gprof gives the calls inside a cycle no cost, so there the call counts decide. */
    if (graph->components[component].cycle && internal == 0 && calls != NO_ID) {
        weight = graph->arc_cost[calls];
        sum = sum_callers(graph, weight, vertex, &internal);
    }
    const double called =
        graph->vertices[vertex].is_root
            ? 1 - ratio_of(flow->from_outside[component], flow->in_component[component])
            : 1;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        const arc_id arc = graph->in[in];
        if (graph->arcs[arc].caller != vertex && weight[arc] > 0)
            flow->caller_share[arc] = called * (double)weight[arc] / sum;
    }
}

struct flow *flows_create(const struct profile *profile)
{
    const struct graph *graph = profile->graph;
    struct flow *flows = memory_alloc(profile->metrics.count, sizeof *flows);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        struct flow *flow = &flows[metric];
        *flow = (struct flow){memory_zeroed(graph->arc_count, sizeof(int64_t)),
                              memory_zeroed(graph->component_count, sizeof(int64_t)),
                              memory_zeroed(graph->component_count, sizeof(int64_t)),
                              memory_zeroed(graph->arc_count, sizeof(double))};
        for (uint32_t id = 0; id < graph->component_count; id++)
            fill_component(profile, flow, metric, id);
        for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
            share_among_callers(profile, flow, metric, vertex);
    }
    return flows;
}

void flows_free(struct flow *flows, const struct profile *profile)
{
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        free(flows[metric].through_arc);
        free(flows[metric].in_component);
        free(flows[metric].from_outside);
        free(flows[metric].caller_share);
    }
    free(flows);
}

/* Prim's algorithm, with the candidate arcs queued by the power of two of their weight. */
struct frontier {
    struct queue {
        VEC(struct arc) arcs; /* `caller` is a place in the unfolding */
        size_t taken;
    } queues[64];
    struct map placed;
};

static void offer_calls(struct frontier *frontier, const struct profile *profile, vertex_id vertex,
                        uint32_t place)
{
    const struct graph *graph = profile->graph;
    const metric_id calls = metrics_find_count(&profile->metrics);
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        const vertex_id callee = graph->arcs[arc].callee;
        if (!graph_arc_is_internal(graph, arc) || map_get(&frontier->placed, callee) != NO_ID)
            continue;
        int64_t weight = graph->arc_cost[profile->metrics.preferred][arc];
        if (weight == 0 && calls != NO_ID)
            weight = graph->arc_cost[calls][arc];
        struct queue *queue = &frontier->queues[__builtin_clzll(magnitude_of(weight) | 1)];
        vec_push(&queue->arcs, (struct arc){place, callee});
    }
}

static struct arc take_heaviest(struct frontier *frontier)
{
    for (struct queue *queue = frontier->queues;; queue++)
        while (queue->taken < queue->arcs.count)
            if (map_get(&frontier->placed, queue->arcs.at[queue->taken++].callee) == NO_ID)
                return queue->arcs.at[queue->taken - 1];
}

/* Fills in the members and returns the place of each one's parent. */
static uint32_t *span_cycle(const struct profile *profile, struct unfolding *unfolding)
{
    uint32_t *parent = ids_unset(unfolding->count);
    struct frontier frontier = {0};
    for (uint32_t place = 1; place < unfolding->count; place++) {
        map_set(&frontier.placed, unfolding->vertex[place - 1], place - 1);
        offer_calls(&frontier, profile, unfolding->vertex[place - 1], place - 1);
        const struct arc arc = take_heaviest(&frontier);
        unfolding->vertex[place] = arc.callee;
        parent[place] = arc.caller;
    }
    for (size_t i = 0; i < LENGTH(frontier.queues); i++)
        vec_free(&frontier.queues[i].arcs);
    map_free(&frontier.placed);
    return parent;
}

struct unfolding unfolding_create(const struct profile *profile, const struct flow *flows,
                                  vertex_id entry)
{
    const struct graph *graph = profile->graph;
    const size_t metrics = profile->metrics.count;
    const uint32_t count = graph->components[graph->vertices[entry].component].size;
    struct unfolding unfolding = {count, memory_alloc(count, sizeof(vertex_id)), ids_unset(count),
                                  ids_unset(count),
                                  memory_zeroed(count * metrics, sizeof(int64_t))};
    unfolding.vertex[0] = entry;
    uint32_t *parent = span_cycle(profile, &unfolding);
    for (uint32_t place = count; place-- > 0;) {
        int64_t *below = &unfolding.below[place * metrics];
        for (metric_id metric = 0; metric < metrics; metric++)
            below[metric] = saturating_add(
                below[metric], spent_at(graph, &flows[metric], metric, unfolding.vertex[place]));
        if (place == 0)
            break;
        int64_t *above = &unfolding.below[parent[place] * metrics];
        for (metric_id metric = 0; metric < metrics; metric++)
            above[metric] = saturating_add(above[metric], below[metric]);
        unfolding.next_sibling[place] = unfolding.first_child[parent[place]];
        unfolding.first_child[parent[place]] = place;
    }
    free(parent);
    return unfolding;
}

void unfolding_free(struct unfolding *unfolding)
{
    free(unfolding->vertex);
    free(unfolding->first_child);
    free(unfolding->next_sibling);
    free(unfolding->below);
}
