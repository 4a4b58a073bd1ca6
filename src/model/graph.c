#include "model/graph.h"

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
    for (arc_id arc = graph->arc_count; arc-- > 0;)
        graph->in[--graph->first_in[graph->arcs[arc].callee]] = arc;
}

/* Tarjan's algorithm, with the recursion kept in `path`. */
struct search {
    struct graph *graph;
    struct visit {
        uint32_t order, lowest; /* order counts from 1 */
        arc_id next_arc;
    } * visits;
    id_vec path, unplaced;
    uint32_t visited, placed, cycles;
};

static void enter(struct search *search, vertex_id vertex)
{
    search->visited++;
    search->visits[vertex] =
        (struct visit){search->visited, search->visited, search->graph->first_out[vertex]};
    search->graph->vertices[vertex].component = NO_ID;
    vec_push(&search->path, vertex);
    vec_push(&search->unplaced, vertex);
}

static void close_component(struct search *search, vertex_id head)
{
    struct graph *graph = search->graph;
    struct component *component = &graph->components[graph->component_count];
    *component = (struct component){.first_member = search->placed};
    vertex_id member;
    do {
        member = search->unplaced.at[--search->unplaced.count];
        graph->vertices[member].component = graph->component_count;
        graph->members[search->placed++] = member;
        component->size++;
    } while (member != head);
    component->cycle = component->size > 1 ? ++search->cycles : 0;
    graph->component_count++;
}

static void step(struct search *search)
{
    const struct graph *graph = search->graph;
    const vertex_id vertex = *vec_last(&search->path);
    struct visit *visit = &search->visits[vertex];
    if (visit->next_arc == graph->first_out[vertex + 1]) {
        search->path.count--;
        if (visit->lowest == visit->order)
            close_component(search, vertex);
        return;
    }
    /* An arc is looked at again once its callee has been visited. */
    const vertex_id callee = graph->arcs[visit->next_arc].callee;
    if (!search->visits[callee].order) {
        enter(search, callee);
        return;
    }
    if (graph->vertices[callee].component == NO_ID)
        visit->lowest = MIN(visit->lowest, search->visits[callee].lowest);
    visit->next_arc++;
}

void graph_index(struct graph *graph)
{
    index_arcs(graph);
    graph->components = memory_alloc(graph->vertex_count, sizeof *graph->components);
    graph->members = memory_alloc(graph->vertex_count, sizeof *graph->members);
    struct search search = {.graph = graph,
                            .visits = memory_zeroed(graph->vertex_count, sizeof(struct visit))};
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (!search.visits[vertex].order)
            enter(&search, vertex);
        while (search.path.count)
            step(&search);
    }
    free(search.visits);
    vec_free(&search.path);
    vec_free(&search.unplaced);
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
