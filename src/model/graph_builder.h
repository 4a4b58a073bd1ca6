/* Builds a call graph. Everything given twice is added up. Readers use only the functions. */
#ifndef MODEL_GRAPH_BUILDER_H
#define MODEL_GRAPH_BUILDER_H

#include "base/error.h"
#include "model/profile.h"

typedef VEC(int64_t) cost_vec;

/* What finds the arcs at a vertex; see graph_builder_arc(). */
struct vertex_arcs {
    arc_id first_out, latest_in; /* NO_ID until there is one */
    bool is_mapped;              /* its arcs out are in `arc_of` */
};

struct graph_builder {
    struct functions *functions;
    struct metrics metrics;
    enum graph_kind kind;
    bool calls_include_recursion;
    bool overflowed;
    VEC(struct vertex) vertices;
    VEC(struct arc) arcs;
    VEC(struct vertex_arcs) arcs_at; /* by vertex */
    struct map vertex_of, arc_of;
    cost_vec self, total;            /* one value per metric for each vertex */
    cost_vec arc_cost[COLUMN_LIMIT]; /* by arc; those past the end are 0 */
    VEC(uint64_t) stated;            /* by vertex: one bit for each metric whose total was stated */
    int64_t least_grand_total[COLUMN_LIMIT];
};

/* A GRAPH_APPORTIONED graph needs a metric of kind METRIC_COUNT, and its arcs only counts. */
void graph_builder_start(struct graph_builder *builder, struct functions *functions,
                         const struct metrics *metrics, enum graph_kind kind);

/* Starts a measured graph with the metrics of another. With a reason, they are all estimates. */
void graph_builder_derive(struct graph_builder *builder, const struct profile *original,
                          const char *estimate);

/* A builder may set a vertex's `is_root` itself, where it knows. */
vertex_id graph_builder_vertex(struct graph_builder *builder, function_id function);
arc_id graph_builder_arc(struct graph_builder *builder, vertex_id caller, vertex_id callee);

/* A function's calls are its self cost in the count metric; they are not derived from the arcs. */
void graph_builder_add_self(struct graph_builder *builder, vertex_id vertex, metric_id metric,
                            int64_t value);
void graph_builder_add_to_arc(struct graph_builder *builder, arc_id arc, metric_id metric,
                              int64_t value);
void graph_builder_add_recursive_calls(struct graph_builder *builder, vertex_id vertex,
                                       int64_t calls);

/* Where the file gives a total. Any other is the self cost plus the calls to other functions, and
 * for a member of a cycle at most the cycle's total. None exceeds the whole profile's. */
void graph_builder_add_total(struct graph_builder *builder, vertex_id vertex, metric_id metric,
                             int64_t value);

/* A reader may change how the metrics are described, but not their number. */
static inline struct metrics *graph_builder_metrics(struct graph_builder *builder)
{
    return &builder->metrics;
}

static inline struct functions *graph_builder_functions(const struct graph_builder *builder)
{
    return builder->functions;
}

static inline vertex_id graph_builder_vertex_count(const struct graph_builder *builder)
{
    return (vertex_id)builder->vertices.count;
}

static inline function_id graph_builder_function(const struct graph_builder *builder,
                                                 vertex_id vertex)
{
    return builder->vertices.at[vertex].function;
}

static inline int64_t graph_builder_self(const struct graph_builder *builder, vertex_id vertex,
                                         metric_id metric)
{
    return builder->self.at[(size_t)vertex * builder->metrics.count + metric];
}

/* Says that a function's calls count those that it gets while it is already running. */
static inline void graph_builder_count_recursion(struct graph_builder *builder)
{
    builder->calls_include_recursion = true;
}

/* Makes the graph GRAPH_APPORTIONED, for a reader that finds late that arcs have only counts. */
static inline void graph_builder_apportion(struct graph_builder *builder)
{
    builder->kind = GRAPH_APPORTIONED;
}

/* Says that the whole is at least `total`, where that can be more than the self costs. */
static inline void graph_builder_state_total(struct graph_builder *builder, metric_id metric,
                                             int64_t total)
{
    builder->least_grand_total[metric] = total;
}

/* Makes graph_builder_finish() fail, for a cost that did not fit before it could be added. */
static inline void graph_builder_note_overflow(struct graph_builder *builder)
{
    builder->overflowed = true;
}

/* Finds the cycles, totals and roots. Either way the builder is spent. */
struct profile *graph_builder_finish(struct graph_builder *builder, struct error *error);
/* The same for a reader of time and calls: a run too short to be timed opens on its calls. */
struct profile *graph_builder_finish_timed(struct graph_builder *builder, struct error *error);
/* Harmless on a builder that is spent or zeroed. */
void graph_builder_discard(struct graph_builder *builder);

#endif
