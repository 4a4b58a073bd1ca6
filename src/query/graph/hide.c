/* Hiding functions in a call graph: what a call into hidden code cost is split between the
 * caller's self cost and calls to the visible functions that the hidden code reaches. */
#include "query/graph/filters.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/dissolve.h"
#include "query/graph/flow.h"
#include "query/graph/rows.h"

/* A visible function that hidden code calls, and its share of that code's flow. */
struct exit {
    vertex_id vertex;
    double share;
    double calls; /* what the metric has on the arcs that lead there, in all */
};

typedef VEC(struct exit) exit_vec;

/* Past this many exits in all, those too small to see are no longer passed up, which bounds the
 * lists. Their functions then lose a caller. */
enum { EXIT_BUDGET = 1 << 19 };

struct hiding {
    const struct profile *profile;
    bool *hidden; /* by component */
    struct graph_builder builder;
    metric_id metric;
    const struct flow *flow;
    exit_vec *exits; /* by hidden component, in the current metric */
    double *kept;    /* by hidden component: the share of its flow that takes no exit */
    size_t exit_count;
    double *owed; /* by vertex: what rounding has kept from the calls into it */
    double owed_self;
    uint32_t *exit_of; /* by vertex, while one component's exits are gathered */
};

static uint32_t component_of(const struct hiding *hiding, vertex_id vertex)
{
    return hiding->profile->graph->vertices[vertex].component;
}

static void add_exit(struct hiding *hiding, exit_vec *exits, struct exit exit)
{
    uint32_t *index = &hiding->exit_of[exit.vertex];
    if (*index == NO_ID)
        *index = (uint32_t)vec_push(exits, (struct exit){.vertex = exit.vertex});
    exits->at[*index].share += exit.share;
    exits->at[*index].calls += exit.calls;
}

static void follow_arc(struct hiding *hiding, uint32_t id, arc_id arc)
{
    const struct graph *graph = hiding->profile->graph;
    const struct flow *flow = hiding->flow;
    const vertex_id callee = graph->arcs[arc].callee;
    const uint32_t next = component_of(hiding, callee);
    const double share = ratio_of(flow->through_arc[arc], flow->in_component[id]);
    const double part = ratio_of(flow->through_arc[arc], flow->in_component[next]);
    if (flow->through_arc[arc] == 0)
        return;
    if (!hiding->hidden[next])
        add_exit(hiding, &hiding->exits[id],
                 (struct exit){callee, share, (double)graph->arc_cost[hiding->metric][arc]});
    else
        hiding->kept[id] += share * hiding->kept[next];
    for (size_t i = 0; i < hiding->exits[next].count; i++) {
        const struct exit exit = hiding->exits[next].at[i];
        if (hiding->exit_count < EXIT_BUDGET || share * exit.share >= 1e-3)
            add_exit(hiding, &hiding->exits[id],
                     (struct exit){exit.vertex, share * exit.share, part * exit.calls});
    }
}

static void gather_exits(struct hiding *hiding, uint32_t id)
{
    const struct graph *graph = hiding->profile->graph;
    const struct component *component = &graph->components[id];
    hiding->kept[id] = 0;
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        hiding->kept[id] +=
            ratio_of(graph->self[hiding->metric][member], hiding->flow->in_component[id]);
        for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++)
            follow_arc(hiding, id, arc);
    }
    hiding->exit_count += hiding->exits[id].count;
    for (size_t i = 0; i < hiding->exits[id].count; i++)
        hiding->exit_of[hiding->exits[id].at[i].vertex] = NO_ID;
}

static vertex_id new_vertex(struct hiding *hiding, vertex_id vertex)
{
    return graph_builder_vertex(&hiding->builder,
                                hiding->profile->graph->vertices[vertex].function);
}

static void add_call(struct hiding *hiding, vertex_id caller, vertex_id old_callee, int64_t cost)
{
    const arc_id arc = graph_builder_arc(&hiding->builder, caller, new_vertex(hiding, old_callee));
    graph_builder_add_to_arc(&hiding->builder, arc, hiding->metric, cost);
}

static void reroute(struct hiding *hiding, vertex_id caller, arc_id arc)
{
    const struct graph *graph = hiding->profile->graph;
    const uint32_t entered = component_of(hiding, graph->arcs[arc].callee);
    const bool is_count = hiding->profile->metrics.at[hiding->metric].kind == METRIC_COUNT;
    const int64_t cost = hiding->flow->through_arc[arc];
    const double part = ratio_of(cost, hiding->flow->in_component[entered]);
    for (size_t i = 0; i < hiding->exits[entered].count; i++) {
        const struct exit *exit = &hiding->exits[entered].at[i];
        const int64_t passed =
            take_whole_units(&hiding->owed[exit->vertex],
                             is_count ? part * exit->calls : (double)cost * exit->share);
        if (passed)
            add_call(hiding, caller, exit->vertex, passed);
    }
    if (!is_count)
        graph_builder_add_self(
            &hiding->builder, caller, hiding->metric,
            take_whole_units(&hiding->owed_self, (double)cost * hiding->kept[entered]));
}

static void copy_visible(struct hiding *hiding, vertex_id vertex)
{
    const struct graph *graph = hiding->profile->graph;
    const metric_id metric = hiding->metric;
    const vertex_id to = new_vertex(hiding, vertex);
    hiding->builder.vertices.at[to].recursive_calls = graph->vertices[vertex].recursive_calls;
    hiding->builder.vertices.at[to].is_root |= graph->vertices[vertex].is_root;
    graph_builder_add_self(&hiding->builder, to, metric, graph->self[metric][vertex]);
    graph_builder_add_total(&hiding->builder, to, metric, graph->total[metric][vertex]);
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        if (hiding->hidden[component_of(hiding, graph->arcs[arc].callee)])
            reroute(hiding, to, arc);
        else
            add_call(hiding, to, graph->arcs[arc].callee, graph->arc_cost[metric][arc]);
    }
}

/* What a hidden root called becomes a root. */
static void promote_exits(struct hiding *hiding, uint32_t id)
{
    for (size_t i = 0; hiding->flow->from_outside[id] && i < hiding->exits[id].count; i++) {
        const vertex_id to = new_vertex(hiding, hiding->exits[id].at[i].vertex);
        hiding->builder.vertices.at[to].is_root = true;
    }
}

static void hide_in_metric(struct hiding *hiding)
{
    const struct graph *graph = hiding->profile->graph;
    for (uint32_t id = 0; id < graph->component_count && progress_poll(id, graph->component_count);
         id++) {
        if (hiding->hidden[id]) {
            gather_exits(hiding, id);
            promote_exits(hiding, id);
        }
    }
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (!hiding->hidden[component_of(hiding, vertex)])
            copy_visible(hiding, vertex);
    for (uint32_t id = 0; id < graph->component_count; id++)
        vec_free(&hiding->exits[id]);
    hiding->exit_count = 0;
    hiding->owed_self = 0;
    memset(hiding->owed, 0, graph->vertex_count * sizeof *hiding->owed);
}

/* By component: whether all its members match. */
static bool *hidden_components(const struct graph *graph, const bool *matches)
{
    bool *hidden = memory_alloc(graph->component_count, sizeof *hidden);
    memset(hidden, true, graph->component_count);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        hidden[graph->vertices[vertex].component] &= matches[graph->vertices[vertex].function];
    return hidden;
}

static struct profile *hide_components(const struct profile *profile, const bool *matches,
                                       struct error *error)
{
    const struct graph *graph = profile->graph;
    struct flow *flows = flows_create(profile);
    struct hiding hiding = {.profile = profile,
                            .hidden = hidden_components(graph, matches),
                            .exits = memory_zeroed(graph->component_count, sizeof(exit_vec)),
                            .kept = memory_alloc(graph->component_count, sizeof(double)),
                            .owed = memory_zeroed(graph->vertex_count, sizeof(double)),
                            .exit_of = ids_unset(graph->vertex_count)};
    graph_builder_derive(&hiding.builder, profile, graph_estimate_reason);
    for (; hiding.metric < profile->metrics.count; hiding.metric++) {
        hiding.flow = &flows[hiding.metric];
        hide_in_metric(&hiding);
    }
    free(hiding.hidden);
    free(hiding.exits);
    free(hiding.kept);
    free(hiding.owed);
    free(hiding.exit_of);
    flows_free(flows, profile);
    return graph_builder_finish(&hiding.builder, error);
}

/* By vertex: whether it matches and shares a cycle with one that does not. NULL if none does. */
static bool *matches_among_visible(const struct graph *graph, const bool *matches)
{
    bool *hidden = hidden_components(graph, matches), *flags = NULL;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (matches[graph->vertices[vertex].function] &&
            !hidden[graph->vertices[vertex].component]) {
            flags = flags ? flags : memory_zeroed(graph->vertex_count, sizeof *flags);
            flags[vertex] = true;
        }
    }
    free(hidden);
    return flags;
}

struct profile *graph_hide(const struct profile *profile, const bool *matches, const char **note,
                           struct error *error)
{
    bool *in_cycles = matches_among_visible(profile->graph, matches);
    struct profile *dissolved = in_cycles ? graph_dissolve(profile, in_cycles, error) : NULL;
    struct profile *result = NULL;
    if (dissolved || !in_cycles)
        result = hide_components(dissolved ? dissolved : profile, matches, error);
    if (dissolved)
        *note = "some hidden functions share a cycle with visible ones, so the callers within "
                "that cycle are rough estimates";
    profile_release(dissolved);
    free(in_cycles);
    /* Cost with no visible caller stays in the total. */
    for (metric_id metric = 0; result && metric < profile->metrics.count; metric++)
        if (profile->metrics.at[metric].kind == METRIC_COST)
            result->graph->grand_total[metric] = profile->graph->grand_total[metric];
    return result;
}
