/* Hiding functions in a call graph: what a call into hidden code cost is split between the
 * caller's self cost and calls to the visible functions that the hidden code reaches. */
#include "query/graph_filters.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph_flow.h"
#include "query/graph_rows.h"

/* A visible function that hidden code calls, and its share of that code's flow. */
struct exit {
    vertex_id vertex;
    double share;
    double calls; /* what the metric has on the arcs that lead there, in all */
};

typedef VEC(struct exit) exit_vec;

struct hiding {
    const struct profile *profile;
    bool *hidden; /* by component */
    struct graph_builder builder;
    metric_id metric;
    const struct flow *flow;
    exit_vec *exits;   /* by hidden component, in the current metric */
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
    if (!hiding->hidden[next])
        add_exit(hiding, &hiding->exits[id],
                 (struct exit){callee, share, (double)graph->arc_cost[hiding->metric][arc]});
    for (size_t i = 0; next != id && i < hiding->exits[next].count; i++) {
        const struct exit exit = hiding->exits[next].at[i];
        /* What is too small to see stays with the caller, which bounds the lists. */
        if (share * exit.share >= 1e-4)
            add_exit(hiding, &hiding->exits[id],
                     (struct exit){exit.vertex, share * exit.share, part * exit.calls});
    }
}

static void gather_exits(struct hiding *hiding, uint32_t id)
{
    const struct graph *graph = hiding->profile->graph;
    const struct component *component = &graph->components[id];
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph->members[component->first_member + i];
        for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++)
            follow_arc(hiding, id, arc);
    }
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
    const int64_t cost = graph->arc_cost[hiding->metric][arc];
    const double part =
        ratio_of(hiding->flow->through_arc[arc], hiding->flow->in_component[entered]);
    int64_t left = cost;
    for (size_t i = 0; i < hiding->exits[entered].count; i++) {
        const struct exit *exit = &hiding->exits[entered].at[i];
        int64_t passed = share_of(cost, exit->share);
        if (is_count)
            round_to_integer(part * exit->calls, &passed);
        add_call(hiding, caller, exit->vertex, passed);
        left = saturating_add(left, -passed);
    }
    if (!is_count)
        graph_builder_add_self(&hiding->builder, caller, hiding->metric,
                               cost < 0 ? left : MAX(left, 0));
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
}

static bool *hidden_components(const struct graph *graph, const bool *matches, const char **note)
{
    bool *hidden = memory_alloc(graph->component_count, sizeof *hidden);
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *component = &graph->components[id];
        uint32_t matching = 0;
        for (uint32_t i = 0; i < component->size; i++)
            matching +=
                matches[graph->vertices[graph->members[component->first_member + i]].function];
        hidden[id] = matching == component->size;
        if (matching && !hidden[id])
            *note = "functions that share a cycle with visible ones stay: a call graph cannot "
                    "tell whose cost theirs is";
    }
    return hidden;
}

struct profile *graph_hide(const struct profile *profile, const bool *matches, const char **note,
                           struct error *error)
{
    const struct graph *graph = profile->graph;
    struct flow *flows = flows_create(profile);
    struct hiding hiding = {.profile = profile,
                            .hidden = hidden_components(graph, matches, note),
                            .exits = memory_zeroed(graph->component_count, sizeof(exit_vec)),
                            .exit_of = ids_unset(graph->vertex_count)};
    graph_builder_derive(&hiding.builder, profile, graph_estimate_reason);
    for (; hiding.metric < profile->metrics.count; hiding.metric++) {
        hiding.flow = &flows[hiding.metric];
        hide_in_metric(&hiding);
    }
    free(hiding.hidden);
    free(hiding.exits);
    free(hiding.exit_of);
    flows_free(flows, profile);
    struct profile *result = graph_builder_finish(&hiding.builder, error);
    /* Cost with no visible caller stays in the total. */
    for (metric_id metric = 0; result && metric < profile->metrics.count; metric++)
        if (profile->metrics.at[metric].kind == METRIC_COST)
            result->graph->grand_total[metric] = graph->grand_total[metric];
    return result;
}
