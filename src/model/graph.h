/* A call graph: costs per function and per caller-callee pair, with no stacks.
 *
 *     main ---> eval <--> apply       vertex     main  eval  apply  log
 *       |                   |         component  2     1     1      0     callees come first
 *       +------> log <------+         first_out  0     2     3      5  5
 *                                     first_in   0     0     2      3  5
 *
 *     arc     0     1     2      3      4
 *     caller  main  main  eval   apply  apply     sorted, so a vertex's calls are a range
 *     callee  eval  log   apply  eval   log
 *     in      0     3     2      1      4         the same arcs, sorted by callee
 *
 * Arcs 2 and 3 are internal to the cycle, and arc 0 enters it. */
#ifndef MODEL_GRAPH_H
#define MODEL_GRAPH_H

#include "model/functions.h"
#include "model/metric.h"

typedef uint32_t vertex_id;
typedef uint32_t arc_id;

/* Where the costs of calls come from. */
enum graph_kind {
    GRAPH_MEASURED,   /* each arc states its cost */
    GRAPH_APPORTIONED /* gprof's rule: a callee's cost is shared among its callers by call count */
};

struct vertex {
    function_id function;
    uint32_t component;
    bool is_root; /* it was entered other than through an arc; one at most per component */
    int64_t recursive_calls; /* calls made while it was already running, where they are known */
};

struct arc {
    vertex_id caller, callee;
};

/* A strongly connected component: one function, or the members of a cycle. */
struct component {
    uint32_t first_member, size; /* a range of graph.members */
    uint32_t cycle;              /* its number among the cycles, from 1; 0 for one function */
};

/* In a metric of kind METRIC_COUNT, self and total are a function's calls, and an arc's cost is
 * the number of calls along it. */
struct graph {
    enum graph_kind kind;
    bool calls_include_recursion; /* whether a function's calls count its recursive_calls */
    uint32_t vertex_count, arc_count, component_count;
    struct vertex *vertices;
    struct map vertex_of;  /* by function */
    struct arc *arcs;      /* sorted by caller */
    arc_id *first_out;     /* the calls that v makes are arcs [first_out[v], first_out[v+1]) */
    arc_id *in, *first_in; /* read these through graph_arcs_into() */
    struct component *components;                      /* callees before their callers */
    vertex_id *members;                                /* every vertex, component by component */
    int64_t *self[COLUMN_LIMIT], *total[COLUMN_LIMIT]; /* by vertex */
    int64_t *arc_cost[COLUMN_LIMIT];
    int64_t *component_total[COLUMN_LIMIT]; /* self costs plus the calls that leave it */
    int64_t grand_total[COLUMN_LIMIT];      /* the self costs, and any that no function has */
};

struct arc_list {
    const arc_id *at;
    uint32_t count;
};

static inline struct arc_list graph_arcs_into(const struct graph *graph, vertex_id vertex)
{
    const arc_id first = graph->first_in[vertex];
    return (struct arc_list){&graph->in[first], graph->first_in[vertex + 1] - first};
}

/* The id of the component that an arc leads into. */
static inline uint32_t graph_callee_component(const struct graph *graph, arc_id arc)
{
    return graph->vertices[graph->arcs[arc].callee].component;
}

static inline const vertex_id *graph_members(const struct graph *graph,
                                             const struct component *component)
{
    return &graph->members[component->first_member];
}

static inline const struct component *graph_component_of(const struct graph *graph,
                                                         vertex_id vertex)
{
    return &graph->components[graph->vertices[vertex].component];
}

static inline bool graph_arc_is_internal(const struct graph *graph, arc_id arc)
{
    return graph->vertices[graph->arcs[arc].caller].component ==
           graph->vertices[graph->arcs[arc].callee].component;
}

/* The number of its members and of the arcs that they call along: the work of one visit. */
size_t graph_component_work(const struct graph *graph, const struct component *component);

/* The part of the grand total that is no function's self cost. */
int64_t graph_unowned_cost(const struct graph *graph, metric_id metric);

/* Given the vertices and the arcs, sorted by caller, fills in the indexes and the components. False
 * if it is cancelled, and the graph can then only be freed. */
bool graph_index(struct graph *graph);
void graph_free(struct graph *graph);

#endif
