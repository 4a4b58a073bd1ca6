#include "query/graph/dissolve.h"

#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/flow.h"
#include "query/graph/rows.h"

struct dissolving {
    const struct graph *graph;
    const bool *dissolved;
    struct flow *flows;
    vertex_id *owner;    /* by vertex: itself, or if it is dissolved the nearest one that is not */
    vertex_id *moved_to; /* by vertex that stays */
    struct graph_builder builder;
};

static vertex_id heaviest_staying_caller(const struct dissolving *dissolving, vertex_id vertex,
                                         const double *shares)
{
    const struct graph *graph = dissolving->graph;
    arc_id best = NO_ID;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        if (!dissolving->dissolved[graph->arcs[graph->in[in]].caller] &&
            (best == NO_ID || shares[graph->in[in]] > shares[best]))
            best = graph->in[in];
    return best == NO_ID ? NO_ID : graph->arcs[best].caller;
}

/* The search reaches every dissolved vertex, because its cycle has a member that stays. */
static void find_owners(struct dissolving *dissolving, const double *shares)
{
    const struct graph *graph = dissolving->graph;
    vertex_id *owner = dissolving->owner = memory_alloc(graph->vertex_count, sizeof *owner);
    id_vec queue = {0};
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        const bool dissolved = dissolving->dissolved[vertex];
        owner[vertex] = dissolved ? heaviest_staying_caller(dissolving, vertex, shares) : vertex;
        if (dissolved && owner[vertex] != NO_ID)
            vec_push(&queue, vertex);
    }
    for (size_t i = 0; i < queue.count; i++) {
        const vertex_id caller = queue.at[i];
        for (arc_id arc = graph->first_out[caller]; arc < graph->first_out[caller + 1]; arc++) {
            if (owner[graph->arcs[arc].callee] == NO_ID) {
                owner[graph->arcs[arc].callee] = owner[caller];
                vec_push(&queue, graph->arcs[arc].callee);
            }
        }
    }
    vec_free(&queue);
}

static vertex_id heir_of(const struct dissolving *dissolving, vertex_id vertex)
{
    return dissolving->moved_to[dissolving->owner[vertex]];
}

/* What no caller takes came from outside, and belongs to no function any more. */
static void pass_to_callers(const struct dissolving *dissolving, metric_id metric, vertex_id vertex,
                            double *passed)
{
    const struct graph *graph = dissolving->graph;
    const double *shares = dissolving->flows[metric].caller_share;
    const double amount = passed[vertex];
    double taken = 0;
    passed[vertex] = 0;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        passed[graph->arcs[graph->in[in]].caller] += amount * shares[graph->in[in]];
        taken += shares[graph->in[in]];
    }
    if (taken == 0 && !graph->vertices[vertex].is_root)
        passed[dissolving->owner[vertex]] += amount;
}

/* What is still going round after the last round falls to the owners. */
static void pass_self_costs(struct dissolving *dissolving, metric_id metric)
{
    enum { ROUNDS = 32 };
    const struct graph *graph = dissolving->graph;
    double *passed = memory_alloc(graph->vertex_count, sizeof *passed);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        passed[vertex] = dissolving->dissolved[vertex] ? (double)graph->self[metric][vertex] : 0;
    for (int round = 0; round < ROUNDS; round++)
        for (uint32_t i = 0; i < graph->vertex_count; i++)
            if (dissolving->dissolved[graph->members[i]] && passed[graph->members[i]] != 0)
                pass_to_callers(dissolving, metric, graph->members[i], passed);
    double owed = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (passed[vertex] != 0)
            graph_builder_add_self(&dissolving->builder, heir_of(dissolving, vertex), metric,
                                   take_whole_units(&owed, passed[vertex]));
    free(passed);
}

/* The calls that a dissolved function made are shared among its callers. */
static void share_call(struct dissolving *dissolving, arc_id arc, metric_id metric)
{
    const struct graph *graph = dissolving->graph;
    struct graph_builder *builder = &dissolving->builder;
    const vertex_id caller = graph->arcs[arc].caller;
    const vertex_id callee = dissolving->moved_to[graph->arcs[arc].callee];
    const double *shares = dissolving->flows[metric].caller_share;
    const double cost = (double)graph->arc_cost[metric][arc];
    double owed = 0;
    for (arc_id in = graph->first_in[caller]; cost != 0 && in < graph->first_in[caller + 1]; in++) {
        const int64_t part = take_whole_units(&owed, cost * shares[graph->in[in]]);
        if (part == 0)
            continue;
        const vertex_id heir = heir_of(dissolving, graph->arcs[graph->in[in]].caller);
        graph_builder_add_to_arc(builder, graph_builder_arc(builder, heir, callee), metric, part);
    }
}

static void move_call(struct dissolving *dissolving, arc_id arc)
{
    const struct graph *graph = dissolving->graph;
    struct graph_builder *builder = &dissolving->builder;
    const struct arc ends = graph->arcs[arc];
    const vertex_id callee = dissolving->moved_to[ends.callee];
    const arc_id moved = graph_builder_arc(builder, heir_of(dissolving, ends.caller), callee);
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        if (dissolving->dissolved[ends.caller])
            share_call(dissolving, arc, metric);
        else
            graph_builder_add_to_arc(builder, moved, metric, graph->arc_cost[metric][arc]);
    }
    builder->vertices.at[callee].is_root |=
        dissolving->dissolved[ends.caller] && graph->vertices[ends.caller].is_root;
}

/* gprof's total for a member of a cycle leaves out its fellows, so it is worked out afresh. */
static vertex_id copy_vertex(struct dissolving *dissolving, vertex_id vertex)
{
    const struct graph *graph = dissolving->graph;
    struct graph_builder *builder = &dissolving->builder;
    const vertex_id to = graph_builder_vertex(builder, graph->vertices[vertex].function);
    builder->vertices.at[to] = graph->vertices[vertex];
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        graph_builder_add_self(builder, to, metric, graph->self[metric][vertex]);
        if (graph->kind == GRAPH_MEASURED || !graph_component_of(graph, vertex)->cycle)
            graph_builder_add_total(builder, to, metric, graph->total[metric][vertex]);
    }
    return to;
}

struct profile *graph_dissolve(const struct profile *profile, const bool *dissolved,
                               struct error *error)
{
    const struct graph *graph = profile->graph;
    struct dissolving dissolving = {.graph = graph,
                                    .dissolved = dissolved,
                                    .flows = flows_create(profile),
                                    .moved_to = ids_unset(graph->vertex_count)};
    graph_builder_derive(&dissolving.builder, profile, graph_estimate_reason);
    dissolving.builder.kind = graph->kind;
    find_owners(&dissolving, dissolving.flows[profile->metrics.preferred].caller_share);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (!dissolved[vertex])
            dissolving.moved_to[vertex] = copy_vertex(&dissolving, vertex);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (profile->metrics.at[metric].kind == METRIC_COST)
            pass_self_costs(&dissolving, metric);
    for (arc_id arc = 0; arc < graph->arc_count && progress_poll(arc, graph->arc_count); arc++)
        if (!dissolved[graph->arcs[arc].callee])
            move_call(&dissolving, arc);
    flows_free(dissolving.flows, profile);
    free(dissolving.owner);
    free(dissolving.moved_to);
    return graph_builder_finish(&dissolving.builder, error);
}
