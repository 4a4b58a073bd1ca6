#include "model/graph.h"

#include "base/progress.h"

/* A counting sort by callee. Each first_in starts as the end of its range, and counts down. */
static void index_arcs(struct graph *graph)
{
    const size_t bounds = (size_t)graph->vertex_count + 1;
    graph->first_out = memory_zeroed(bounds, sizeof(arc_id));
    graph->first_in = memory_zeroed(bounds, sizeof(arc_id));
    graph->in = memory_alloc(graph->arc_count, sizeof(arc_id));

    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
        graph->first_out[graph->arcs[arc].caller + 1]++;
        graph->first_in[graph->arcs[arc].callee]++;
    }
    for (size_t i = 1; i < bounds; i++) {
        graph->first_out[i] += graph->first_out[i - 1];
        graph->first_in[i] += graph->first_in[i - 1];
    }

    for (arc_id arc = graph->arc_count; arc-- > 0;) {
        arc_id *first = &graph->first_in[graph->arcs[arc].callee];
        (*first)--;
        graph->in[*first] = arc;
    }
}

struct visit {
    uint32_t index;    /* in the order of discovery, from 1; 0 until then */
    uint32_t low_link; /* the least index that it is known to reach, among those on the stack */
    arc_id next_arc;
};

/* Tarjan's algorithm for strongly connected components, with the recursion kept in `path`. */
struct search {
    struct graph *graph;
    struct visit *visits; /* by vertex */
    id_vec path;
    id_vec stack; /* the vertices that have been found and have no component yet */
    uint32_t visited, member_count, cycle_count;
};

static void enter(struct search *search, vertex_id vertex)
{
    search->visited++;
    search->visits[vertex] = (struct visit){.index = search->visited,
                                            .low_link = search->visited,
                                            .next_arc = search->graph->first_out[vertex]};
    search->graph->vertices[vertex].component = NO_ID;
    vec_push(&search->path, vertex);
    vec_push(&search->stack, vertex);
}

/* The members are `head` and everything above it on the stack. */
static void close_component(struct search *search, vertex_id head)
{
    struct graph *graph = search->graph;
    struct component component = {.first_member = search->member_count};
    vertex_id member;
    do {
        member = *vec_last(&search->stack);
        search->stack.count--;
        graph->vertices[member].component = graph->component_count;
        graph->members[search->member_count++] = member;
        component.size++;
    } while (member != head);

    if (component.size > 1) {
        search->cycle_count++;
        component.cycle = search->cycle_count;
    }
    graph->components[graph->component_count++] = component;
}

static void step(struct search *search)
{
    const struct graph *graph = search->graph;
    const vertex_id vertex = *vec_last(&search->path);
    struct visit *visit = &search->visits[vertex];
    if (visit->next_arc == graph->first_out[vertex + 1]) {
        search->path.count--;
        if (visit->low_link == visit->index)
            close_component(search, vertex);
        return;
    }

    /* An arc is looked at again once its callee has been visited. */
    const vertex_id callee = graph->arcs[visit->next_arc].callee;
    if (!search->visits[callee].index) {
        enter(search, callee);
        return;
    }

    const bool is_on_stack = graph->vertices[callee].component == NO_ID;
    if (is_on_stack)
        visit->low_link = MIN(visit->low_link, search->visits[callee].low_link);
    visit->next_arc++;
}

bool graph_index(struct graph *graph)
{
    index_arcs(graph);
    graph->components = memory_alloc(graph->vertex_count, sizeof *graph->components);
    graph->members = memory_alloc(graph->vertex_count, sizeof *graph->members);

    struct search search = {.graph = graph,
                            .visits = memory_zeroed(graph->vertex_count, sizeof(struct visit))};
    bool goes_on = true;
    uint64_t steps = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count && goes_on; vertex++) {
        if (!search.visits[vertex].index)
            enter(&search, vertex);
        while (search.path.count && goes_on) {
            step(&search);
            goes_on = progress_step(steps++, 2 * (uint64_t)graph->vertex_count + graph->arc_count);
        }
    }

    free(search.visits);
    vec_free(&search.path);
    vec_free(&search.stack);
    return goes_on;
}

size_t graph_component_work(const struct graph *graph, const struct component *component)
{
    size_t work = component->size;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        work += graph->first_out[member + 1] - graph->first_out[member];
    }
    return work;
}

int64_t graph_unowned_cost(const struct graph *graph, metric_id metric)
{
    int64_t owned = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        owned += graph->self[metric][vertex];
    return graph->grand_total[metric] - owned;
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        free(graph->self[metric]);
        free(graph->total[metric]);
        free(graph->arc_cost[metric]);
        free(graph->component_total[metric]);
    }
    free(graph->vertices);
    map_free(&graph->vertex_of);
    free(graph->arcs);
    free(graph->first_out);
    free(graph->in);
    free(graph->first_in);
    free(graph->components);
    free(graph->members);
    free(graph);
}
