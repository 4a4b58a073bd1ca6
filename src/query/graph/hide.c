/* Hiding functions in a call graph: what a call into hidden code cost is split between the
 * caller's self cost and calls to the visible functions that the hidden code reaches.
 *
 *     main --100--> [hidden] --60--> draw        becomes        main --60--> draw
 *                    self 40                                  self +40
 */
#include "query/graph/filters.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/graph_builder.h"
#include "query/graph/flow.h"
#include "query/graph/hide_members.h"
#include "query/graph/rows.h"

#include <math.h>

/* A visible function that hidden code calls, and its share of that code's flow. */
struct exit {
    vertex_id vertex;
    double share;
    double calls; /* for a count: the number of calls along the arcs that lead there */
};

typedef VEC(struct exit) exit_vec;

/* Past this many exits in all, those too small to see are no longer passed up, which bounds the
 * lists. Their functions then lose a caller. */
enum { EXIT_BUDGET = 1 << 19 };
#define SMALLEST_EXIT 1e-3

/* A hidden component, in one metric. */
struct passage {
    exit_vec exits;
    bool is_sifted; /* its first exits are the `large` ones that are passed up past the budget */
    size_t large;
    double self_share; /* of its flow: what takes no exit */
};

struct hiding {
    const struct profile *profile;
    bool *hidden; /* by component */
    struct graph_builder builder;

    /* These are for one metric at a time. */
    metric_id metric;
    const struct flow *flow;
    struct passage *passages; /* by hidden component */
    size_t exit_count;
    double *call_carry; /* by vertex: the remainder from rounding the calls into it */
    double self_carry;
    uint32_t *exit_of; /* by vertex, while one component's exits are gathered */
};

static uint32_t component_of(const struct hiding *hiding, vertex_id vertex)
{
    return hiding->profile->graph->vertices[vertex].component;
}

static void add_exit(struct hiding *hiding, exit_vec *exits, struct exit exit)
{
    uint32_t *index = &hiding->exit_of[exit.vertex];
    if (*index == NO_ID) {
        *index = (uint32_t)exits->count;
        vec_push(exits, (struct exit){.vertex = exit.vertex});
    }
    exits->at[*index].share += exit.share;
    exits->at[*index].calls += exit.calls;
}

/* How many of a passage's exits, from the first, can still be passed up. */
static size_t exits_to_pass(const struct hiding *hiding, struct passage *passage)
{
    if (hiding->exit_count < EXIT_BUDGET)
        return passage->exits.count;

    for (size_t i = 0; !passage->is_sifted && i < passage->exits.count; i++) {
        const struct exit exit = passage->exits.at[i];
        if (fabs(exit.share) >= SMALLEST_EXIT) {
            passage->exits.at[i] = passage->exits.at[passage->large];
            passage->exits.at[passage->large++] = exit;
        }
    }
    passage->is_sifted = true;
    return passage->large;
}

/* A call to a visible function is an exit. A call to more hidden code brings that code's exits. */
static void follow_arc(struct hiding *hiding, uint32_t id, arc_id arc)
{
    const struct graph *graph = hiding->profile->graph;
    const struct flow *flow = hiding->flow;
    if (flow->through_arc[arc] == 0)
        return;

    const uint32_t next = graph_callee_component(graph, arc);
    const double share_of_caller = ratio_of(flow->through_arc[arc], flow->in_component[id]);
    if (!hiding->hidden[next]) {
        const double calls = (double)graph->arc_cost[hiding->metric][arc];
        add_exit(hiding, &hiding->passages[id].exits,
                 (struct exit){graph->arcs[arc].callee, share_of_caller, calls});
        return;
    }

    const double share_of_callee = ratio_of(flow->through_arc[arc], flow->in_component[next]);
    hiding->passages[id].self_share += share_of_caller * hiding->passages[next].self_share;
    const size_t count = exits_to_pass(hiding, &hiding->passages[next]);
    for (size_t i = 0; i < count; i++) {
        struct exit exit = hiding->passages[next].exits.at[i];
        exit.share *= share_of_caller;
        exit.calls *= share_of_callee;
        if (hiding->exit_count < EXIT_BUDGET || exit.share >= SMALLEST_EXIT)
            add_exit(hiding, &hiding->passages[id].exits, exit);
    }
}

static void gather_exits(struct hiding *hiding, uint32_t id)
{
    const struct graph *graph = hiding->profile->graph;
    const struct component *component = &graph->components[id];
    for (uint32_t i = 0; i < component->size; i++) {
        const vertex_id member = graph_members(graph, component)[i];
        hiding->passages[id].self_share +=
            ratio_of(graph->self[hiding->metric][member], hiding->flow->in_component[id]);
        for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++)
            follow_arc(hiding, id, arc);
    }

    hiding->exit_count += hiding->passages[id].exits.count;
    for (size_t i = 0; i < hiding->passages[id].exits.count; i++)
        hiding->exit_of[hiding->passages[id].exits.at[i].vertex] = NO_ID;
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

static bool is_counting(const struct hiding *hiding)
{
    return hiding->profile->metrics.at[hiding->metric].kind == METRIC_COUNT;
}

/* What a call into hidden code brings to an exit is its amount times the exit's weight. */
static double amount_of(const struct hiding *hiding, arc_id arc)
{
    const int64_t cost = hiding->flow->through_arc[arc];
    const uint32_t entered = graph_callee_component(hiding->profile->graph, arc);
    return is_counting(hiding) ? ratio_of(cost, hiding->flow->in_component[entered]) : (double)cost;
}

static double weight_of(const struct hiding *hiding, const struct exit *exit)
{
    return is_counting(hiding) ? exit->calls : exit->share;
}

/* Of a visible function's call into hidden code, and an exit from that. */
static uint64_t count_pairs(const struct hiding *hiding)
{
    const struct graph *graph = hiding->profile->graph;
    uint64_t pairs = 0;
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        if (!hiding->hidden[component_of(hiding, graph->arcs[arc].caller)])
            pairs += hiding->passages[graph_callee_component(graph, arc)].exits.count;
    return pairs;
}

static void call_exits(struct hiding *hiding, vertex_id caller, const exit_vec *exits,
                       double amount)
{
    for (size_t i = 0; i < exits->count; i++) {
        const struct exit *exit = &exits->at[i];
        const int64_t part =
            round_with_carry(&hiding->call_carry[exit->vertex], amount * weight_of(hiding, exit));
        if (part)
            add_call(hiding, caller, exit->vertex, part);
    }
}

/* Turns a call into hidden code into calls to its exits, and self cost of the caller. */
static void reroute(struct hiding *hiding, vertex_id caller, arc_id arc)
{
    const uint32_t entered = graph_callee_component(hiding->profile->graph, arc);
    call_exits(hiding, caller, &hiding->passages[entered].exits, amount_of(hiding, arc));

    /* The count of a hidden function goes with it. */
    if (is_counting(hiding))
        return;
    const double self = amount_of(hiding, arc) * hiding->passages[entered].self_share;
    graph_builder_add_self(&hiding->builder, caller, hiding->metric,
                           round_with_carry(&hiding->self_carry, self));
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
        if (hiding->hidden[graph_callee_component(graph, arc)])
            reroute(hiding, to, arc);
        else
            add_call(hiding, to, graph->arcs[arc].callee, graph->arc_cost[metric][arc]);
    }
}

/* What a hidden root called becomes a root. */
static void promote_exits(struct hiding *hiding, uint32_t id)
{
    if (hiding->flow->from_outside[id] == 0)
        return;
    for (size_t i = 0; i < hiding->passages[id].exits.count; i++) {
        const vertex_id to = new_vertex(hiding, hiding->passages[id].exits.at[i].vertex);
        hiding->builder.vertices.at[to].is_root = true;
    }
}

static void hide_in_metric(struct hiding *hiding, struct error *error)
{
    const struct graph *graph = hiding->profile->graph;

    /* Callees first, so that the exits of deeper hidden code are known. */
    for (uint32_t id = 0; id < graph->component_count && progress_poll(id, graph->component_count);
         id++) {
        if (hiding->hidden[id]) {
            gather_exits(hiding, id);
            promote_exits(hiding, id);
        }
    }

    const bool fits = graph_check_pairs(count_pairs(hiding), error);
    for (vertex_id vertex = 0;
         fits && vertex < graph->vertex_count && progress_step(vertex, graph->vertex_count);
         vertex++)
        if (!hiding->hidden[component_of(hiding, vertex)])
            copy_visible(hiding, vertex);

    for (uint32_t id = 0; id < graph->component_count; id++)
        vec_free(&hiding->passages[id].exits);
    memset(hiding->passages, 0, graph->component_count * sizeof *hiding->passages);
    hiding->exit_count = 0;
    hiding->self_carry = 0;
    memset(hiding->call_carry, 0, graph->vertex_count * sizeof *hiding->call_carry);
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
                            .passages =
                                memory_zeroed(graph->component_count, sizeof(struct passage)),
                            .call_carry = memory_zeroed(graph->vertex_count, sizeof(double)),
                            .exit_of = ids_unset(graph->vertex_count)};
    graph_builder_derive(&hiding.builder, profile, graph_estimate_reason);

    for (metric_id metric = 0;
         metric < profile->metrics.count && !error->message && !progress_cancelled(); metric++) {
        hiding.metric = metric;
        hiding.flow = &flows[metric];
        hide_in_metric(&hiding, error);
    }

    free(hiding.hidden);
    free(hiding.passages);
    free(hiding.call_carry);
    free(hiding.exit_of);
    flows_free(flows, profile);

    if (error->message) {
        graph_builder_discard(&hiding.builder);
        return NULL;
    }
    return graph_builder_finish(&hiding.builder, error);
}

/* Flags each vertex that matches and shares a cycle with one that does not. False if none does. */
static bool flag_matches_among_visible(const struct graph *graph, const bool *matches, bool *flags)
{
    bool *hidden = hidden_components(graph, matches);
    bool any = false;
    for (vertex_id id = 0; id < graph->vertex_count; id++) {
        const struct vertex *vertex = &graph->vertices[id];
        flags[id] = matches[vertex->function] && !hidden[vertex->component];
        any |= flags[id];
    }
    free(hidden);
    return any;
}

/* Members of cycles go first, so that each component is then hidden whole or not at all. */
static struct profile *hide_matches(const struct profile *profile, const bool *matches,
                                    const char **note, struct error *error)
{
    bool *members = memory_alloc(profile->graph->vertex_count, sizeof *members);
    if (!flag_matches_among_visible(profile->graph, matches, members)) {
        free(members);
        return hide_components(profile, matches, error);
    }

    struct profile *partly_hidden = graph_hide_members(profile, members, error);
    free(members);
    if (!partly_hidden)
        return NULL;

    *note = "some hidden functions share a cycle with visible ones, so the callers within that "
            "cycle are rough estimates";
    struct profile *result = hide_components(partly_hidden, matches, error);
    profile_release(partly_hidden);
    return result;
}

struct profile *graph_hide(const struct profile *profile, const bool *matches, const char **note,
                           struct error *error)
{
    struct profile *result = hide_matches(profile, matches, note, error);
    if (!result)
        return NULL;

    /* Cost with no visible caller stays in the total. */
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (profile->metrics.at[metric].kind == METRIC_COST)
            result->graph->grand_total[metric] = profile->graph->grand_total[metric];
    return result;
}
