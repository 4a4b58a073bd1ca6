/* Components are unfolded callers first. By a component's turn, every node that calls it exists,
 * so its self costs and its own calls can be divided among those calls with nothing left over.
 *
 * Paths multiply exponentially, so the small calls of a component are joined and unfolded once,
 * under the deepest node that they all lie below. No caller gets a cost that is not its own:
 *
 *     main                          main
 *       a -> sort   large             a
 *       b -> sort   small               sort
 *       c -> sort   small             b
 *                                     c
 *                                     (other callers)
 *                                       sort
 */
#include "query/graph/unfold.h"

#include "base/progress.h"
#include "model/builder.h"
#include "model/sides.h"
#include "query/graph/cycle_tree.h"

#include <assert.h>
#include <math.h>

static const char estimate_reason[] =
    "This tree was made from a call graph, which has no stacks. Each function keeps its self cost "
    "and its count, but the paths to it assume that all calls of a function are alike.";

/* A node's call into a component that is yet to be unfolded. */
struct call {
    node_id caller;
    vertex_id callee;
    uint32_t next; /* into the same component, or NO_ID */
};

struct node {
    node_id parent;
    uint32_t depth; /* 1 for a top row */
};

/* Work counts the members and arcs that are unfolded. Frames add up the depths of all nodes, as
 * most formats write each node's whole stack. */
struct size {
    uint64_t work, frames;
};

struct unfolder {
    const struct profile *profile;
    const struct graph *graph;
    const struct flow *flows;
    double magnitude[COLUMN_LIMIT];
    function_id other_callers, deeper_calls;
    uint32_t depth_limit;
    struct size budget;

    /* One attempt. */
    double smallest_share; /* of some metric's total, for a call to be unfolded on its own */
    struct size used;
    struct builder builder;
    VEC(struct node) nodes;
    VEC(struct call) calls;
    VEC(double) amounts;  /* one for each metric of each call, without its sign */
    uint32_t *first_call; /* by component */
    id_vec chosen;        /* the current component's calls, with the small ones joined */
    id_vec member_nodes;  /* by position in the cycle's tree */
};

/* One call's slice of each figure of its component, as two fractions for each metric. */
struct slice {
    double from[COLUMN_LIMIT], to[COLUMN_LIMIT];
};

static metric_id metric_count(const struct unfolder *unfolder)
{
    return unfolder->profile->metrics.count;
}

static double *amounts_of(const struct unfolder *unfolder, uint32_t call)
{
    return &unfolder->amounts.at[(size_t)call * metric_count(unfolder)];
}

static uint32_t depth_of(const struct unfolder *unfolder, node_id node)
{
    return node == TREE_ROOT ? 0 : unfolder->nodes.at[node].depth;
}

static node_id find_or_add_node(struct unfolder *unfolder, node_id parent, function_id function)
{
    const node_id node = builder_child(&unfolder->builder, parent, function);
    if (node == unfolder->nodes.count) {
        const uint32_t depth = depth_of(unfolder, parent) + 1;
        vec_push(&unfolder->nodes, (struct node){parent, depth});
        unfolder->used.frames += depth;
    }
    return node;
}

/* Everything below the depth limit is listed side by side, under a frame that says so. */
static node_id add_child(struct unfolder *unfolder, node_id parent, function_id function)
{
    const uint32_t depth = depth_of(unfolder, parent);
    if (depth == unfolder->depth_limit)
        parent = find_or_add_node(unfolder, parent, unfolder->deeper_calls);
    else if (depth == unfolder->depth_limit + 2)
        parent = unfolder->nodes.at[parent].parent;
    return find_or_add_node(unfolder, parent, function);
}

static node_id common_ancestor(const struct unfolder *unfolder, node_id a, node_id b)
{
    while (a != b) {
        if (depth_of(unfolder, a) > depth_of(unfolder, b))
            a = unfolder->nodes.at[a].parent;
        else
            b = unfolder->nodes.at[b].parent;
    }
    return a;
}

static void add_call(struct unfolder *unfolder, node_id caller, vertex_id callee,
                     const double *amounts)
{
    uint32_t *first = &unfolder->first_call[unfolder->graph->vertices[callee].component];
    const size_t call = vec_push(&unfolder->calls, (struct call){caller, callee, *first});
    *first = (uint32_t)call;

    for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
        vec_push(&unfolder->amounts, fabs(amounts[metric]));
}

static void call_roots(struct unfolder *unfolder)
{
    const struct graph *graph = unfolder->graph;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (!graph->vertices[vertex].is_root)
            continue;

        const uint32_t component = graph->vertices[vertex].component;
        double amounts[COLUMN_LIMIT] = {0};
        for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
            amounts[metric] = (double)unfolder->flows[metric].from_outside[component];
        add_call(unfolder, TREE_ROOT, vertex, amounts);
    }
}

/* The call's largest share of any metric. */
static double share_of_call(const struct unfolder *unfolder, uint32_t call)
{
    double largest = 0;
    for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
        if (unfolder->magnitude[metric] > 0)
            largest =
                fmax(largest, amounts_of(unfolder, call)[metric] / unfolder->magnitude[metric]);
    return largest;
}

/* Makes the largest of the calls, which says where a cycle is entered, stand for them all. */
static uint32_t join_calls(struct unfolder *unfolder, const id_vec *calls)
{
    uint32_t largest = calls->at[0];
    node_id ancestor = unfolder->calls.at[largest].caller;
    double sum[COLUMN_LIMIT] = {0};
    for (size_t i = 0; i < calls->count; i++) {
        const uint32_t call = calls->at[i];
        if (share_of_call(unfolder, call) > share_of_call(unfolder, largest))
            largest = call;
        ancestor = common_ancestor(unfolder, ancestor, unfolder->calls.at[call].caller);
        for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
            sum[metric] += amounts_of(unfolder, call)[metric];
    }
    memcpy(amounts_of(unfolder, largest), sum, metric_count(unfolder) * sizeof *sum);

    /* At the depth limit, add_child() adds a frame of its own. */
    if (calls->count > 1 && depth_of(unfolder, ancestor) < unfolder->depth_limit)
        ancestor = add_child(unfolder, ancestor, unfolder->other_callers);
    unfolder->calls.at[largest].caller = ancestor;
    return largest;
}

static void choose_calls(struct unfolder *unfolder, uint32_t component, bool is_leaf)
{
    id_vec small = {0};
    unfolder->chosen.count = 0;
    for (uint32_t call = unfolder->first_call[component]; call != NO_ID;
         call = unfolder->calls.at[call].next) {
        /* A function that calls nothing multiplies no paths. */
        if (is_leaf || share_of_call(unfolder, call) >= unfolder->smallest_share)
            vec_push(&unfolder->chosen, call);
        else
            vec_push(&small, call);
    }

    if (small.count) {
        const uint32_t joined = join_calls(unfolder, &small);
        vec_push(&unfolder->chosen, joined);
    }
    vec_free(&small);
}

/* The whole units of `size` that come before a fraction of it. */
static int64_t units_before(int64_t size, double fraction, double offset)
{
    const double units = floor((double)size * fraction + offset);
    return fraction >= 1 || units >= (double)size ? size : (int64_t)units;
}

/* Neighbouring slices meet exactly, so the parts add up to the figure. Each figure rounds at an
 * offset of its own; otherwise all the figures of 1 would go to the same call. */
static int64_t part_of(int64_t figure, uint32_t id, const struct slice *slice, metric_id metric)
{
    const double offset = (double)(uint32_t)(id * 0x9e3779b1U) / 0x1p32;
    const int64_t size = (int64_t)magnitude_of(figure);
    const int64_t part = units_before(size, slice->to[metric], offset) -
                         units_before(size, slice->from[metric], offset);
    return figure < 0 ? -part : part;
}

static void unfold_arc(struct unfolder *unfolder, node_id node, arc_id arc,
                       const struct slice *slice)
{
    const vertex_id callee = unfolder->graph->arcs[arc].callee;
    double amounts[COLUMN_LIMIT] = {0};
    bool has_cost = false;
    for (metric_id metric = 0; metric < metric_count(unfolder); metric++) {
        const int64_t part = part_of(unfolder->flows[metric].through_arc[arc], arc, slice, metric);
        amounts[metric] = (double)part;
        has_cost |= part != 0;
    }

    /* Every component needs one call, as costs of both signs may cancel on the way to it. */
    const uint32_t component = unfolder->graph->vertices[callee].component;
    if (has_cost || unfolder->first_call[component] == NO_ID)
        add_call(unfolder, node, callee, amounts);
}

static void unfold_call(struct unfolder *unfolder, struct call call, const struct slice *slice)
{
    const struct graph *graph = unfolder->graph;
    struct cycle_tree cycle = cycle_tree_create(unfolder->profile, call.callee);
    unfolder->member_nodes.count = 0;

    for (uint32_t position = 0; position < cycle.count; position++) {
        const vertex_id member = cycle.vertex[position];
        const node_id parent =
            position == 0 ? call.caller : unfolder->member_nodes.at[cycle.parent[position]];
        const node_id node = add_child(unfolder, parent, graph->vertices[member].function);
        vec_push(&unfolder->member_nodes, node);

        for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
            builder_add(&unfolder->builder, node, metric,
                        part_of(graph->self[metric][member], member, slice, metric));
        for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++)
            if (!graph_arc_is_internal(graph, arc))
                unfold_arc(unfolder, node, arc, slice);
    }
    cycle_tree_free(&cycle);
}

static void unfold_chosen_calls(struct unfolder *unfolder)
{
    const id_vec *chosen = &unfolder->chosen;
    double sum[COLUMN_LIMIT] = {0}, so_far[COLUMN_LIMIT] = {0};
    for (size_t i = 0; i < chosen->count; i++)
        for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
            sum[metric] += amounts_of(unfolder, chosen->at[i])[metric];

    struct slice slice = {{0}, {0}};
    for (size_t i = 0; i < chosen->count; i++) {
        const bool is_last = i + 1 == chosen->count;
        for (metric_id metric = 0; metric < metric_count(unfolder); metric++) {
            so_far[metric] += amounts_of(unfolder, chosen->at[i])[metric];
            slice.from[metric] = slice.to[metric];
            slice.to[metric] = is_last ? 1 : so_far[metric] / fmax(sum[metric], 1);
        }
        unfold_call(unfolder, unfolder->calls.at[chosen->at[i]], &slice);
    }
}

/* With every call joined, each component is unfolded once, and nothing smaller can be had. */
static bool is_over_budget(const struct unfolder *unfolder)
{
    return unfolder->smallest_share <= 1 && (unfolder->used.work > unfolder->budget.work ||
                                             unfolder->used.frames > unfolder->budget.frames);
}

/* False if the tree grows too large. */
static bool unfold_components(struct unfolder *unfolder)
{
    const struct graph *graph = unfolder->graph;
    call_roots(unfolder);

    for (uint32_t done = 0; done < graph->component_count; done++) {
        const uint32_t id = graph->component_count - 1 - done;
        const size_t work = graph_component_work(graph, &graph->components[id]);
        choose_calls(unfolder, id, work == 1);
        assert(unfolder->chosen.count > 0);

        unfolder->used.work += work * unfolder->chosen.count;
        if (is_over_budget(unfolder))
            return false;
        if (done % 256 == 0 && !progress_poll(done, graph->component_count))
            break;
        unfold_chosen_calls(unfolder);
    }
    return !is_over_budget(unfolder);
}

static bool try_to_unfold(struct unfolder *unfolder)
{
    const struct profile *profile = unfolder->profile;
    builder_discard(&unfolder->builder);
    builder_start(&unfolder->builder, profile->functions, &profile->metrics);
    unfolder->used = (struct size){0};
    unfolder->nodes.count = 0;
    unfolder->calls.count = 0;
    unfolder->amounts.count = 0;

    unfolder->first_call = ids_unset(unfolder->graph->component_count);
    const bool fits = unfold_components(unfolder);
    free(unfolder->first_call);
    return fits;
}

/* A small graph may grow many times over, and a large one to about twice its size. */
static void set_limits(struct unfolder *unfolder)
{
    enum { LEAST_WORK = 10000, SPARE_WORK = 250000, GROWTH = 32, USUAL_DEPTH = 24 };
    enum { CHAIN_FRAMES = 4 << 20, LEAST_DEPTH_LIMIT = 64, MOST_DEPTH_LIMIT = 512 };
    const struct graph *graph = unfolder->graph;
    const uint64_t size = MAX((uint64_t)graph->vertex_count + graph->arc_count, 1);

    const uint64_t depth = MAX(CHAIN_FRAMES / size, LEAST_DEPTH_LIMIT);
    unfolder->depth_limit = (uint32_t)MIN(depth, MOST_DEPTH_LIMIT);
    unfolder->budget.work = LEAST_WORK + 2 * size + MIN(GROWTH * size, SPARE_WORK);
    unfolder->budget.frames = USUAL_DEPTH * unfolder->budget.work;
}

static struct profile *finish(struct unfolder *unfolder, struct error *error)
{
    /* Cost that belongs to no function, such as that of a hidden root. */
    for (metric_id metric = 0; metric < metric_count(unfolder); metric++)
        builder_add(&unfolder->builder, TREE_ROOT, metric,
                    graph_unowned_cost(unfolder->graph, metric));

    struct profile *tree = builder_finish(&unfolder->builder, error);
    if (tree) {
        tree->compared = unfolder->profile->compared;
        tree->sides = sides_retain(unfolder->profile->sides);
        metrics_mark_all_estimated(&tree->metrics, estimate_reason);
    }
    return tree;
}

struct profile *profile_as_tree(struct profile *profile, struct error *error)
{
    if (!profile->graph)
        return profile_retain(profile);

    struct flow *flows = flows_create(profile);
    struct unfolder unfolder = {
        .profile = profile,
        .graph = profile->graph,
        .flows = flows,
        .other_callers = functions_add_named(profile->functions, TEXT("(other callers)")),
        .deeper_calls = functions_add_named(profile->functions, TEXT("(deeper calls)"))};
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        unfolder.magnitude[metric] = (double)profile_magnitude(profile, metric);
    set_limits(&unfolder);

    /* The first attempt joins nothing. There are at most ten, and each stops at the budget. */
    while (!try_to_unfold(&unfolder) && !progress_cancelled())
        unfolder.smallest_share = fmax(unfolder.smallest_share * 8, 1e-7);
    struct profile *tree = finish(&unfolder, error);

    vec_free(&unfolder.nodes);
    vec_free(&unfolder.calls);
    vec_free(&unfolder.amounts);
    vec_free(&unfolder.chosen);
    vec_free(&unfolder.member_nodes);
    flows_free(flows, profile);
    return tree;
}
