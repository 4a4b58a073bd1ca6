#include "model/graph_builder.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "base/sort.h"
#include "model/graph_totals.h"

void graph_builder_start(struct graph_builder *builder, struct functions *functions,
                         const struct metrics *metrics, enum graph_kind kind)
{
    *builder = (struct graph_builder){.functions = functions, .metrics = *metrics, .kind = kind};
}

void graph_builder_derive(struct graph_builder *builder, const struct profile *original,
                          const char *estimate)
{
    graph_builder_start(builder, original->functions, &original->metrics, GRAPH_MEASURED);
    builder->calls_include_recursion = original->graph->calls_include_recursion;
    if (estimate)
        metrics_mark_all_estimated(&builder->metrics, estimate);
}

vertex_id graph_builder_vertex(struct graph_builder *builder, function_id function)
{
    const vertex_id vertex =
        map_intern(&builder->vertex_of, function, (vertex_id)builder->vertices.count);
    if (vertex == builder->vertices.count) {
        vec_push(&builder->vertices, (struct vertex){.function = function});
        vec_push(&builder->arcs_at, (struct vertex_arcs){.first_out = NO_ID, .latest_in = NO_ID});
        vec_push(&builder->stated, 0);
        vec_extend(&builder->self, builder->vertices.count * builder->metrics.count);
        vec_extend(&builder->total, builder->vertices.count * builder->metrics.count);
    }
    return vertex;
}

/* The caller's arcs so far lie side by side. */
static void map_arcs_of(struct graph_builder *builder, vertex_id caller)
{
    const struct arc *arcs = builder->arcs.at;
    struct vertex_arcs *from = &builder->arcs_at.at[caller];
    for (arc_id arc = from->first_out; arcs[arc].caller == caller; arc++)
        map_set(&builder->arc_of, map_pair(caller, arcs[arc].callee), arc);
    from->is_mapped = true;
}

/* Arcs mostly come one caller at a time. Until another caller's come between, a repeat can only be
 * the latest arc into its callee, so only a caller that comes back needs the map. That saves a
 * quarter of the time to load 200,000 arcs. */
arc_id graph_builder_arc(struct graph_builder *builder, vertex_id caller, vertex_id callee)
{
    const arc_id next = (arc_id)builder->arcs.count;
    struct vertex_arcs *from = &builder->arcs_at.at[caller];
    struct vertex_arcs *to = &builder->arcs_at.at[callee];
    if (to->latest_in != NO_ID && builder->arcs.at[to->latest_in].caller == caller)
        return to->latest_in;

    if (from->first_out == NO_ID)
        from->first_out = next;
    else if (!from->is_mapped && vec_last(&builder->arcs)->caller != caller)
        map_arcs_of(builder, caller);

    if (from->is_mapped) {
        const arc_id known = map_intern(&builder->arc_of, map_pair(caller, callee), next);
        if (known != next)
            return known;
    }

    vec_push(&builder->arcs, (struct arc){caller, callee});
    to->latest_in = next;
    return next;
}

static void add_checked(struct graph_builder *builder, int64_t *sum, int64_t value)
{
    /* INT64_MIN is refused too, so that every cost can be negated. */
    if (__builtin_add_overflow(*sum, value, sum) || *sum == INT64_MIN)
        builder->overflowed = true;
}

static int64_t *cell(const struct graph_builder *builder, const cost_vec *costs, uint32_t row,
                     metric_id metric)
{
    return &costs->at[(size_t)row * builder->metrics.count + metric];
}

void graph_builder_add_self(struct graph_builder *builder, vertex_id vertex, metric_id metric,
                            int64_t value)
{
    add_checked(builder, cell(builder, &builder->self, vertex, metric), value);
}

void graph_builder_add_to_arc(struct graph_builder *builder, arc_id arc, metric_id metric,
                              int64_t value)
{
    cost_vec *costs = &builder->arc_cost[metric];
    while (costs->count <= arc)
        vec_push(costs, 0);
    add_checked(builder, &costs->at[arc], value);
}

void graph_builder_add_recursive_calls(struct graph_builder *builder, vertex_id vertex,
                                       int64_t calls)
{
    add_checked(builder, &builder->vertices.at[vertex].recursive_calls, calls);
}

void graph_builder_add_total(struct graph_builder *builder, vertex_id vertex, metric_id metric,
                             int64_t value)
{
    add_checked(builder, cell(builder, &builder->total, vertex, metric), value);
    builder->stated.at[vertex] |= UINT64_C(1) << metric;
}

void graph_builder_discard(struct graph_builder *builder)
{
    vec_free(&builder->vertices);
    vec_free(&builder->arcs);
    vec_free(&builder->arcs_at);
    vec_free(&builder->self);
    vec_free(&builder->total);
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++)
        vec_free(&builder->arc_cost[metric]);
    vec_free(&builder->stated);
    map_free(&builder->vertex_of);
    map_free(&builder->arc_of);
}

static void copy_vertex_costs(struct graph_builder *builder, struct profile *profile,
                              metric_id metric)
{
    struct graph *graph = profile->graph;
    graph->self[metric] = memory_alloc(graph->vertex_count, sizeof(int64_t));
    graph->total[metric] = memory_alloc(graph->vertex_count, sizeof(int64_t));

    /* While the magnitudes add up within 64 bits, so does any sum of self costs. */
    int64_t magnitude = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count && !builder->overflowed; vertex++) {
        const int64_t self = *cell(builder, &builder->self, vertex, metric);
        graph->self[metric][vertex] = self;
        graph->total[metric][vertex] = *cell(builder, &builder->total, vertex, metric);
        add_checked(builder, &magnitude, (int64_t)magnitude_of(self));
        add_checked(builder, &graph->grand_total[metric], self);
        if (self < 0)
            profile->negative |= UINT64_C(1) << metric;
    }

    if (builder->least_grand_total[metric] > MAX(graph->grand_total[metric], 0))
        graph->grand_total[metric] = builder->least_grand_total[metric];
}

static void copy_vertices(struct graph_builder *builder, struct profile *profile)
{
    struct graph *graph = profile->graph;
    graph->vertex_count = (uint32_t)builder->vertices.count;
    graph->vertices = memory_copy(builder->vertices.at, graph->vertex_count, sizeof(struct vertex));
    graph->vertex_of = builder->vertex_of;
    builder->vertex_of = (struct map){0};

    for (metric_id metric = 0; metric < builder->metrics.count; metric++)
        copy_vertex_costs(builder, profile, metric);
}

static void copy_arcs(struct graph_builder *builder, struct graph *graph)
{
    graph->arc_count = (uint32_t)builder->arcs.count;
    struct keyed *order = memory_alloc(graph->arc_count, sizeof *order);
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        order[arc] = (struct keyed){builder->arcs.at[arc].caller, arc};
    sort_keyed(order, graph->arc_count);

    graph->arcs = memory_alloc(graph->arc_count, sizeof *graph->arcs);
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        graph->arcs[arc] = builder->arcs.at[order[arc].id];

    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        cost_vec *costs = &builder->arc_cost[metric];
        vec_extend(costs, graph->arc_count);
        graph->arc_cost[metric] = memory_alloc(graph->arc_count, sizeof(int64_t));
        for (arc_id arc = 0; arc < graph->arc_count; arc++)
            graph->arc_cost[metric][arc] = costs->at[order[arc].id];
        vec_free(costs);
    }
    free(order);
}

/* False if it is cancelled. */
static bool connect_vertices(struct graph_builder *builder, struct profile *profile)
{
    enum { PHASES = 3 };
    if (!progress_poll(0, PHASES))
        return false;
    copy_arcs(builder, profile->graph);

    if (!progress_poll(1, PHASES) || !graph_index(profile->graph) || !progress_poll(2, PHASES))
        return false;
    graph_compute_totals(profile, builder->stated.at);
    return !progress_cancelled();
}

struct profile *graph_builder_finish(struct graph_builder *builder, struct error *error)
{
    struct profile *profile = profile_create(builder->functions, &builder->metrics);
    struct graph *graph = memory_zeroed(1, sizeof *graph);
    profile->graph = graph;
    graph->kind = builder->kind;
    graph->calls_include_recursion = builder->calls_include_recursion;

    /* What is no longer needed goes early, to lower the peak of memory. */
    map_free(&builder->arc_of);
    vec_free(&builder->arcs_at);
    copy_vertices(builder, profile);
    vec_free(&builder->self);
    vec_free(&builder->total);

    if (builder->overflowed || !connect_vertices(builder, profile)) {
        fail(error, builder->overflowed ? "the costs overflow 64 bits when they are added up"
                                        : "cancelled");
        profile_release(profile);
        profile = NULL;
    }
    graph_builder_discard(builder);
    return profile;
}

struct profile *graph_builder_finish_timed(struct graph_builder *builder, struct error *error)
{
    const metric_id calls = metrics_find_count(&builder->metrics);
    struct profile *profile = graph_builder_finish(builder, error);
    if (profile && !profile_total(profile, profile->metrics.preferred) &&
        profile_total(profile, calls))
        profile->metrics.preferred = calls;
    return profile;
}
