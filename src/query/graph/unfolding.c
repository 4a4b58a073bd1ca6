#include "query/graph/unfolding.h"

#include "base/arithmetic.h"
#include "base/sort.h"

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
    const uint32_t count = graph_component_of(graph, entry)->size;
    struct unfolding unfolding = {count, memory_alloc(count, sizeof(vertex_id)), ids_unset(count),
                                  ids_unset(count),
                                  memory_zeroed(count * metrics, sizeof(int64_t))};
    unfolding.vertex[0] = entry;
    uint32_t *parent = span_cycle(profile, &unfolding);
    for (uint32_t place = count; place-- > 0;) {
        int64_t *below = &unfolding.below[place * metrics];
        for (metric_id metric = 0; metric < metrics; metric++)
            below[metric] =
                saturating_add(below[metric], flows[metric].at_vertex[unfolding.vertex[place]]);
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

/* The most that enters a cycle at one member, as a share of any metric. */
static double share_entering_at(const struct profile *profile, const struct flow *flows,
                                vertex_id vertex)
{
    const struct graph *graph = profile->graph;
    const uint32_t id = graph->vertices[vertex].component;
    double most = 0;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        int64_t sum = graph->vertices[vertex].is_root ? flows[metric].from_outside[id] : 0;
        for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
            sum = saturating_add(sum, flows[metric].through_arc[graph->in[in]]);
        most = MAX(most, ratio_of(sum, flows[metric].in_component[id]));
    }
    return most;
}

static size_t affordable_unfoldings(const struct profile *profile, const struct component *cycle)
{
    enum { BUDGET = 1 << 22, FEWEST = 16 };
    const struct graph *graph = profile->graph;
    size_t work = 0;
    for (uint32_t i = 0; i < cycle->size; i++) {
        const vertex_id member = graph_members(graph, cycle)[i];
        work += profile->metrics.count + graph->first_out[member + 1] - graph->first_out[member];
    }
    return MAX(BUDGET / MAX(work, 1), FEWEST);
}

bool *unfoldings_too_costly(const struct profile *profile, const struct flow *flows)
{
    const struct graph *graph = profile->graph;
    bool *too_costly = memory_zeroed(graph->vertex_count, sizeof *too_costly);
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *cycle = &graph->components[id];
        const size_t affordable = affordable_unfoldings(profile, cycle);
        if (cycle->size <= affordable)
            continue;
        struct keyed *entries = memory_alloc(cycle->size, sizeof *entries);
        for (uint32_t i = 0; i < cycle->size; i++) {
            const vertex_id member = graph_members(graph, cycle)[i];
            const int64_t weight = share_of(INT32_MAX, share_entering_at(profile, flows, member));
            entries[i] = (struct keyed){key_descending(weight), member};
        }
        sort_keyed(entries, cycle->size);
        for (size_t i = affordable; i < cycle->size; i++)
            too_costly[entries[i].id] = true;
        free(entries);
    }
    return too_costly;
}
