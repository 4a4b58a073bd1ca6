#include "query/graph/cycle_tree.h"

#include "base/arithmetic.h"
#include "base/sort.h"

#include <assert.h>

/* An arc from the tree so far to a member that was not yet in it. */
struct candidate {
    uint32_t parent;
    vertex_id vertex;
};

struct queue {
    VEC(struct candidate) candidates;
    size_t next;
};

/* Prim's algorithm. The weights need only be roughly in order, so in place of a heap there is one
 * queue for each power of two, the heaviest first. */
struct frontier {
    struct queue queues[64];
    struct map position_of; /* by vertex */
};

/* gprof gives the calls inside a cycle no cost, so there the call counts decide. */
static uint64_t weight_of(const struct profile *profile, arc_id arc, metric_id calls)
{
    const struct graph *graph = profile->graph;
    const int64_t cost = graph->arc_cost[profile->metrics.preferred][arc];
    if (cost == 0 && calls != NO_ID)
        return magnitude_of(graph->arc_cost[calls][arc]);
    return magnitude_of(cost);
}

static bool is_in_tree(const struct frontier *frontier, vertex_id vertex)
{
    return map_get(&frontier->position_of, vertex) != NO_ID;
}

static void extend_frontier(struct frontier *frontier, const struct profile *profile,
                            vertex_id vertex, uint32_t position)
{
    const struct graph *graph = profile->graph;
    const metric_id calls = metrics_find_count(&profile->metrics);
    map_set(&frontier->position_of, vertex, position);

    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        const vertex_id callee = graph->arcs[arc].callee;
        if (!graph_arc_is_internal(graph, arc) || is_in_tree(frontier, callee))
            continue;

        const int leading_zeros = __builtin_clzll(weight_of(profile, arc, calls) | 1);
        vec_push(&frontier->queues[leading_zeros].candidates, (struct candidate){position, callee});
    }
}

static struct candidate take_heaviest(struct frontier *frontier)
{
    for (size_t i = 0;; i++) {
        /* The members of a cycle all reach each other, so there is always one more. */
        assert(i < LENGTH(frontier->queues));
        struct queue *queue = &frontier->queues[i];
        while (queue->next < queue->candidates.count) {
            const struct candidate candidate = queue->candidates.at[queue->next++];
            if (!is_in_tree(frontier, candidate.vertex))
                return candidate;
        }
    }
}

static void span_cycle(struct cycle_tree *tree, const struct profile *profile)
{
    struct frontier frontier = {0};
    for (uint32_t position = 1; position < tree->count; position++) {
        extend_frontier(&frontier, profile, tree->vertex[position - 1], position - 1);
        const struct candidate heaviest = take_heaviest(&frontier);
        tree->vertex[position] = heaviest.vertex;
        tree->parent[position] = heaviest.parent;
    }

    for (size_t i = 0; i < LENGTH(frontier.queues); i++)
        vec_free(&frontier.queues[i].candidates);
    map_free(&frontier.position_of);
}

struct cycle_tree cycle_tree_create(const struct profile *profile, vertex_id entry)
{
    const uint32_t count = graph_component_of(profile->graph, entry)->size;
    struct cycle_tree tree = {.count = count,
                              .vertex = ids_unset(count),
                              .parent = ids_unset(count),
                              .first_child = ids_unset(count),
                              .next_sibling = ids_unset(count)};
    tree.vertex[0] = entry;
    if (count > 1)
        span_cycle(&tree, profile);

    for (uint32_t position = count - 1; position > 0; position--) {
        const uint32_t parent = tree.parent[position];
        tree.next_sibling[position] = tree.first_child[parent];
        tree.first_child[parent] = position;
    }
    return tree;
}

void cycle_tree_free(struct cycle_tree *tree)
{
    free(tree->vertex);
    free(tree->parent);
    free(tree->first_child);
    free(tree->next_sibling);
}

int64_t *cycle_tree_totals(const struct cycle_tree *tree, const struct profile *profile,
                           const struct flow *flows)
{
    const size_t metrics = profile->metrics.count;
    int64_t *totals = memory_zeroed(tree->count * metrics, sizeof *totals);
    for (uint32_t position = tree->count; position-- > 0;) {
        int64_t *own = &totals[position * metrics];
        for (metric_id metric = 0; metric < metrics; metric++)
            own[metric] =
                saturating_add(own[metric], flows[metric].at_vertex[tree->vertex[position]]);
        if (position == 0)
            break;

        int64_t *above = &totals[tree->parent[position] * metrics];
        for (metric_id metric = 0; metric < metrics; metric++)
            above[metric] = saturating_add(above[metric], own[metric]);
    }
    return totals;
}

/* The most that enters a cycle at one member, as a share of any metric. */
static double share_entering_at(const struct profile *profile, const struct flow *flows,
                                vertex_id vertex)
{
    const struct graph *graph = profile->graph;
    const uint32_t id = graph->vertices[vertex].component;
    const struct arc_list in = graph_arcs_into(graph, vertex);
    double most = 0;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        int64_t sum = graph->vertices[vertex].is_root ? flows[metric].from_outside[id] : 0;
        for (uint32_t i = 0; i < in.count; i++)
            sum = saturating_add(sum, flows[metric].through_arc[in.at[i]]);
        most = MAX(most, ratio_of(sum, flows[metric].in_component[id]));
    }
    return most;
}

static size_t affordable_trees(const struct profile *profile, const struct component *cycle)
{
    enum { BUDGET = 1 << 22, FEWEST = 16 };
    const size_t totals = (size_t)cycle->size * profile->metrics.count;
    const size_t work = graph_component_work(profile->graph, cycle) + totals;
    return MAX(BUDGET / work, FEWEST);
}

bool *cycle_entries_over_budget(const struct profile *profile, const struct flow *flows)
{
    const struct graph *graph = profile->graph;
    bool *over_budget = memory_zeroed(graph->vertex_count, sizeof *over_budget);
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *cycle = &graph->components[id];
        const size_t affordable = affordable_trees(profile, cycle);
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
            over_budget[entries[i].id] = true;
        free(entries);
    }
    return over_budget;
}
