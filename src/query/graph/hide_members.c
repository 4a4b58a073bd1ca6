#include "query/graph/hide_members.h"

#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/flow.h"
#include "query/graph/rows.h"

#include <assert.h>

struct hiding {
    const struct graph *graph;
    const bool *hidden; /* by vertex */
    struct flow *flows;
    vertex_id *nearest_visible; /* by vertex: itself, or if it is hidden a caller that is not */
    vertex_id *moved_to;        /* by visible vertex: its id in the new graph */
    struct graph_builder builder;
};

/* NO_ID if all its callers are hidden. */
static vertex_id heaviest_visible_caller(const struct hiding *hiding, vertex_id vertex,
                                         const double *shares)
{
    const struct graph *graph = hiding->graph;
    const struct arc_list in = graph_arcs_into(graph, vertex);
    arc_id best = NO_ID;
    for (uint32_t i = 0; i < in.count; i++) {
        const arc_id arc = in.at[i];
        if (hiding->hidden[graph->arcs[arc].caller])
            continue;
        if (best == NO_ID || shares[arc] > shares[best])
            best = arc;
    }
    return best == NO_ID ? NO_ID : graph->arcs[best].caller;
}

/* A breadth-first search. It reaches every hidden vertex, as each cycle has a visible member. */
static vertex_id *find_nearest_visible(const struct hiding *hiding, const double *shares)
{
    const struct graph *graph = hiding->graph;
    vertex_id *nearest = memory_alloc(graph->vertex_count, sizeof *nearest);
    id_vec queue = {0};
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        nearest[vertex] = vertex;
        if (!hiding->hidden[vertex])
            continue;
        nearest[vertex] = heaviest_visible_caller(hiding, vertex, shares);
        if (nearest[vertex] != NO_ID)
            vec_push(&queue, vertex);
    }

    for (size_t i = 0; i < queue.count; i++) {
        const vertex_id caller = queue.at[i];
        for (arc_id arc = graph->first_out[caller]; arc < graph->first_out[caller + 1]; arc++) {
            const vertex_id callee = graph->arcs[arc].callee;
            if (nearest[callee] == NO_ID) {
                nearest[callee] = nearest[caller];
                vec_push(&queue, callee);
            }
        }
    }
    vec_free(&queue);
    return nearest;
}

/* The vertex of the new graph that stands for any vertex of the old. */
static vertex_id new_vertex(const struct hiding *hiding, vertex_id vertex)
{
    assert(hiding->nearest_visible[vertex] != NO_ID);
    return hiding->moved_to[hiding->nearest_visible[vertex]];
}

/* What no caller of a root takes came from outside, and belongs to no function any more. */
static void pass_to_callers(const struct hiding *hiding, metric_id metric, vertex_id vertex,
                            double *costs)
{
    const struct graph *graph = hiding->graph;
    const double *shares = hiding->flows[metric].caller_share;
    const double amount = costs[vertex];
    costs[vertex] = 0;

    const struct arc_list in = graph_arcs_into(graph, vertex);
    double taken = 0;
    for (uint32_t i = 0; i < in.count; i++) {
        const arc_id arc = in.at[i];
        costs[graph->arcs[arc].caller] += amount * shares[arc];
        taken += shares[arc];
    }

    if (taken == 0 && !graph->vertices[vertex].is_root)
        costs[hiding->nearest_visible[vertex]] += amount;
}

/* Hidden functions may pass cost round among themselves. What they still hold after the last round
 * goes to the nearest visible caller. */
static void pass_self_costs(struct hiding *hiding, metric_id metric)
{
    enum { ROUNDS = 32 };
    const struct graph *graph = hiding->graph;
    double *costs = memory_alloc(graph->vertex_count, sizeof *costs);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        costs[vertex] = hiding->hidden[vertex] ? (double)graph->self[metric][vertex] : 0;

    for (unsigned round = 0; round < ROUNDS && progress_poll(round, ROUNDS); round++) {
        for (uint32_t i = 0; i < graph->vertex_count; i++) {
            const vertex_id vertex = graph->members[i];
            if (hiding->hidden[vertex] && costs[vertex] != 0)
                pass_to_callers(hiding, metric, vertex, costs);
        }
    }

    double carry = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (costs[vertex] != 0)
            graph_builder_add_self(&hiding->builder, new_vertex(hiding, vertex), metric,
                                   round_with_carry(&carry, costs[vertex]));
    free(costs);
}

/* A call that a hidden function made is shared among its callers. */
static void share_call(struct hiding *hiding, arc_id arc, metric_id metric)
{
    const struct graph *graph = hiding->graph;
    const double cost = (double)graph->arc_cost[metric][arc];
    if (cost == 0)
        return;

    const vertex_id callee = new_vertex(hiding, graph->arcs[arc].callee);
    const struct arc_list in = graph_arcs_into(graph, graph->arcs[arc].caller);
    const double *shares = hiding->flows[metric].caller_share;
    double carry = 0;
    for (uint32_t i = 0; i < in.count; i++) {
        const int64_t part = round_with_carry(&carry, cost * shares[in.at[i]]);
        if (part == 0)
            continue;

        const vertex_id caller = new_vertex(hiding, graph->arcs[in.at[i]].caller);
        const arc_id shared = graph_builder_arc(&hiding->builder, caller, callee);
        graph_builder_add_to_arc(&hiding->builder, shared, metric, part);
    }
}

/* For a call of a visible function. The arc is made even if it gets no cost, to keep the path. */
static void move_call(struct hiding *hiding, arc_id arc)
{
    const struct graph *graph = hiding->graph;
    struct graph_builder *builder = &hiding->builder;
    const struct arc ends = graph->arcs[arc];
    const vertex_id callee = new_vertex(hiding, ends.callee);
    const arc_id moved = graph_builder_arc(builder, new_vertex(hiding, ends.caller), callee);

    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        if (hiding->hidden[ends.caller])
            share_call(hiding, arc, metric);
        else
            graph_builder_add_to_arc(builder, moved, metric, graph->arc_cost[metric][arc]);
    }

    if (hiding->hidden[ends.caller] && graph->vertices[ends.caller].is_root)
        builder->vertices.at[callee].is_root = true;
}

static vertex_id copy_vertex(struct hiding *hiding, vertex_id vertex)
{
    const struct graph *graph = hiding->graph;
    struct graph_builder *builder = &hiding->builder;
    const vertex_id to = graph_builder_vertex(builder, graph->vertices[vertex].function);
    builder->vertices.at[to] = graph->vertices[vertex];

    /* gprof's total for a member of a cycle leaves out the others, so it is worked out afresh. */
    const bool keeps_total =
        graph->kind == GRAPH_MEASURED || !graph_component_of(graph, vertex)->cycle;
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        graph_builder_add_self(builder, to, metric, graph->self[metric][vertex]);
        if (keeps_total)
            graph_builder_add_total(builder, to, metric, graph->total[metric][vertex]);
    }
    return to;
}

bool graph_check_pairs(uint64_t pairs, struct error *error)
{
    enum { MOST_MILLIONS = 100 };
    return pairs / 1000000 < MOST_MILLIONS ||
           fail(error,
                "hiding that would join over %d million pairs of a caller and a callee; focus on "
                "a part of the graph first",
                MOST_MILLIONS);
}

static uint64_t count_pairs(const struct graph *graph, const bool *hidden)
{
    uint64_t pairs = 0;
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        if (hidden[graph->arcs[arc].caller] && !hidden[graph->arcs[arc].callee])
            pairs += graph_arcs_into(graph, graph->arcs[arc].caller).count;
    return pairs;
}

struct profile *graph_hide_members(const struct profile *profile, const bool *hidden,
                                   struct error *error)
{
    const struct graph *graph = profile->graph;
    if (!graph_check_pairs(count_pairs(graph, hidden), error))
        return NULL;

    struct hiding hiding = {.graph = graph,
                            .hidden = hidden,
                            .flows = flows_create(profile),
                            .moved_to = ids_unset(graph->vertex_count)};
    hiding.nearest_visible =
        find_nearest_visible(&hiding, hiding.flows[profile->metrics.preferred].caller_share);
    graph_builder_derive(&hiding.builder, profile, graph_estimate_reason);
    hiding.builder.kind = graph->kind;

    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (!hidden[vertex])
            hiding.moved_to[vertex] = copy_vertex(&hiding, vertex);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (profile->metrics.at[metric].kind == METRIC_COST)
            pass_self_costs(&hiding, metric);
    for (arc_id arc = 0; arc < graph->arc_count && progress_poll(arc, graph->arc_count); arc++)
        if (!hidden[graph->arcs[arc].callee])
            move_call(&hiding, arc);

    flows_free(hiding.flows, profile);
    free(hiding.nearest_visible);
    free(hiding.moved_to);
    return graph_builder_finish(&hiding.builder, error);
}
