/* Added-up line costs through the steps that led from a loaded call graph to another. */
#include "base/arithmetic.h"
#include "model/lineage.h"
#include "query/lines/added_up.h"

/* One column of one graph. */
struct graph_column {
    const struct profile *profile;
    metric_id column;
};

static vertex_id vertex_in(struct graph_column side, function_id function)
{
    return function == NO_ID ? NO_ID : map_get(&side.profile->graph->vertex_of, function);
}

static int64_t self_in(struct graph_column side, function_id function)
{
    const vertex_id vertex = vertex_in(side, function);
    return vertex == NO_ID ? 0 : side.profile->graph->self[side.column][vertex];
}

static int64_t total_in(struct graph_column side, function_id function)
{
    const vertex_id vertex = vertex_in(side, function);
    return vertex == NO_ID ? 0 : side.profile->graph->total[side.column][vertex];
}

/* A caller's function and a callee's, to their arc. */
static struct map index_arcs(const struct graph *graph)
{
    struct map arcs = {0};
    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
        const function_id caller = graph->vertices[graph->arcs[arc].caller].function;
        const function_id callee = graph->vertices[graph->arcs[arc].callee].function;
        map_set(&arcs, map_pair(caller, callee), arc);
    }
    return arcs;
}

static int64_t call_in(struct graph_column side, const struct map *arcs,
                       const struct line_part *part)
{
    const arc_id arc = map_get(arcs, map_pair(part->cost.function, part->callee));
    return arc == NO_ID ? 0 : side.profile->graph->arc_cost[side.column][arc];
}

static int64_t cost_of_calls(const struct line_part *part)
{
    return part->cost.total - part->cost.self;
}

/* Such a call has no arc of its own. What is left of it is in the caller's arcs to the functions
 * that the hidden code reaches. */
static bool calls_hidden(const struct line_part *part, struct graph_column side)
{
    return part->callee != NO_ID && vertex_in(side, part->callee) == NO_ID &&
           vertex_in(side, part->cost.function) != NO_ID;
}

static void add_at(int64_t *sums, vertex_id vertex, int64_t value)
{
    if (vertex != NO_ID)
        sums[vertex] = saturating_add(sums[vertex], value);
}

/* By vertex: the cost of its calls that no line with a visible callee accounts for. To be freed. */
static int64_t *calls_through_hidden(const struct line_parts *parts, struct graph_column side,
                                     struct graph_column before)
{
    const struct graph *graph = side.profile->graph;
    int64_t *sums = memory_zeroed(graph->vertex_count, sizeof *sums);
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        add_at(sums, graph->arcs[arc].caller, graph->arc_cost[side.column][arc]);

    for (size_t i = 0; i < parts->parts.count; i++) {
        const struct line_part *part = &parts->parts.at[i];
        if (part->callee != part->cost.function && !calls_hidden(part, before))
            add_at(sums, vertex_in(side, part->cost.function), -cost_of_calls(part));
    }
    return sums;
}

/* Leaves a part with its function's share of self cost, and `kept` over `whole` of its calls. */
static void keep_share(struct line_parts *parts, struct line_part *part, struct graph_column before,
                       struct graph_column after, int64_t kept, int64_t whole)
{
    struct line_total *cost = &part->cost;
    const int64_t in_calls = cost_of_calls(part);

    /* A call that the graph has no cost for, such as a recursive one, goes as its caller does. */
    if (whole <= 0) {
        whole = total_in(before, cost->function);
        kept = total_in(after, cost->function);
    }

    cost->self = line_parts_share(parts, cost->self, self_in(after, cost->function),
                                  self_in(before, cost->function));
    cost->total = cost->self + line_parts_share(parts, in_calls, kept, whole);
}

static void keep_shares(struct line_parts *parts, struct graph_column before,
                        struct graph_column after)
{
    int64_t *through_before = calls_through_hidden(parts, before, before);

    struct map arcs_before = index_arcs(before.profile->graph);
    struct map arcs_after = index_arcs(after.profile->graph);
    for (size_t i = 0; i < parts->parts.count; i++) {
        struct line_part *part = &parts->parts.at[i];
        if (!calls_hidden(part, before))
            keep_share(parts, part, before, after, call_in(after, &arcs_after, part),
                       call_in(before, &arcs_before, part));
    }
    map_free(&arcs_before);
    map_free(&arcs_after);

    /* The calls into hidden code keep what those lines have left over. */
    int64_t *through_after = calls_through_hidden(parts, after, before);
    for (size_t i = 0; i < parts->parts.count; i++) {
        struct line_part *part = &parts->parts.at[i];
        const vertex_id caller = vertex_in(after, part->cost.function);
        if (caller != NO_ID && calls_hidden(part, before))
            keep_share(parts, part, before, after, through_after[caller],
                       through_before[vertex_in(before, part->cost.function)]);
    }
    free(through_before);
    free(through_after);
}

/* By component of the graph before: the share of a call into it that is spent in newly hidden code
 * before any visible function is reached. To be freed. */
static double *hidden_shares(struct graph_column before, struct graph_column after)
{
    const struct graph *graph = before.profile->graph;
    double *shares = memory_zeroed(graph->component_count, sizeof *shares);

    /* Callees come first, so their shares are known. */
    for (uint32_t id = 0; id < graph->component_count; id++) {
        const struct component *component = &graph->components[id];
        const int64_t total = graph->component_total[before.column][id];
        for (uint32_t i = 0; i < component->size; i++) {
            const vertex_id member = graph_members(graph, component)[i];
            if (vertex_in(after, graph->vertices[member].function) != NO_ID)
                continue;

            shares[id] += ratio_of(graph->self[before.column][member], total);
            for (arc_id arc = graph->first_out[member]; arc < graph->first_out[member + 1]; arc++) {
                const function_id callee = graph->vertices[graph->arcs[arc].callee].function;
                if (!graph_arc_is_internal(graph, arc) && vertex_in(after, callee) == NO_ID)
                    shares[id] += ratio_of(graph->arc_cost[before.column][arc], total) *
                                  shares[graph_callee_component(graph, arc)];
            }
        }
    }
    return shares;
}

/* What a line's calls into hidden code can give to its self cost. */
struct claim {
    int64_t direct;   /* its callee is newly hidden, and spends this much in hidden code */
    int64_t indirect; /* its callee was hidden already, and this much is left of the call */
};

static struct claim claim_of(const struct line_part *part, struct graph_column before,
                             const double *shares)
{
    const vertex_id callee = vertex_in(before, part->callee);
    if (callee == NO_ID)
        return (struct claim){.indirect = cost_of_calls(part)};

    const uint32_t component = before.profile->graph->vertices[callee].component;
    return (struct claim){.direct = share_of(cost_of_calls(part), shares[component])};
}

/* The self cost that a caller has gained goes to the lines that call hidden functions. The direct
 * claims are met first, as more is known about them. */
static void absorb_hidden(struct line_parts *parts, struct graph_column before,
                          struct graph_column after)
{
    double *shares = hidden_shares(before, after);
    struct claim *claims = memory_zeroed(after.profile->graph->vertex_count, sizeof *claims);
    for (size_t i = 0; i < parts->parts.count; i++) {
        const struct line_part *part = &parts->parts.at[i];
        if (!calls_hidden(part, after))
            continue;

        const struct claim claim = claim_of(part, before, shares);
        struct claim *all = &claims[vertex_in(after, part->cost.function)];
        all->direct = saturating_add(all->direct, claim.direct);
        all->indirect = saturating_add(all->indirect, claim.indirect);
    }

    for (size_t i = 0; i < parts->parts.count; i++) {
        struct line_part *part = &parts->parts.at[i];
        if (!calls_hidden(part, after))
            continue;

        const function_id caller = part->cost.function;
        const int64_t gained = saturating_add(self_in(after, caller), -self_in(before, caller));
        const struct claim claim = claim_of(part, before, shares);
        const struct claim all = claims[vertex_in(after, caller)];
        const int64_t left_over = MAX(saturating_add(gained, -all.direct), 0);

        part->cost.self += line_parts_share(parts, claim.direct, gained, all.direct);
        part->cost.self += line_parts_share(parts, claim.indirect, left_over, all.indirect);
    }
    free(claims);
    free(shares);
}

static void rename_parts(struct line_parts *parts, const struct lineage *lineage, metric_id column)
{
    for (size_t i = 0; i < parts->parts.count; i++) {
        struct line_part *part = &parts->parts.at[i];
        part->cost.self = saturating_multiply(part->cost.self, lineage->factor[column]);
        part->cost.total = saturating_multiply(part->cost.total, lineage->factor[column]);
        if (!lineage->renamed)
            continue;

        part->cost.function = lineage->renamed[part->cost.function];
        if (part->callee != NO_ID && lineage->renamed[part->callee] != NO_ID)
            part->callee = lineage->renamed[part->callee];
    }
}

static void drop_parts_of_gone(struct line_parts *parts, struct graph_column after)
{
    size_t kept = 0;
    for (size_t i = 0; i < parts->parts.count; i++)
        if (vertex_in(after, parts->parts.at[i].cost.function) != NO_ID)
            parts->parts.at[kept++] = parts->parts.at[i];
    parts->parts.count = kept;
}

static void take_step(struct line_parts *parts, struct graph_column before,
                      struct graph_column after)
{
    struct lineage lineage;
    if (!lineage_of(after.profile, after.column, &lineage))
        return;

    if (lineage.step == GRAPH_STEP_RENAME)
        rename_parts(parts, &lineage, after.column);
    else if (lineage.step == GRAPH_STEP_SHARE)
        keep_shares(parts, before, after);
    else
        absorb_hidden(parts, before, after);
    drop_parts_of_gone(parts, after);
}

static struct line_parts loaded_parts(struct graph_column loaded, enum line_grain grain)
{
    struct line_parts parts = {0};
    const struct recorded *recorded = loaded.profile->recorded;
    if (!recorded || loaded.column >= recorded->lines.metric_count)
        return parts;

    struct line_cursor cursor = {.costs = &recorded->lines,
                                 .merges_addresses = !is_by_address(grain)};
    while (line_cursor_next(&cursor)) {
        const struct line_cost *entry = &cursor.cost;
        const int64_t value = cursor.values[loaded.column];
        if (value == 0)
            continue;

        const int64_t self = entry->callee == NO_ID ? value : 0;
        vec_push(
            &parts.parts,
            (struct line_part){{entry->function, entry->frame, self, value}, entry->callee, NO_ID});
    }
    return parts;
}

/* A recursive call's cost is counted again at each level, but no line costs more than all of its
 * function does. */
static void cap_calls(struct line_parts *parts, struct graph_column shown)
{
    for (size_t i = 0; i < parts->parts.count; i++) {
        struct line_total *cost = &parts->parts.at[i].cost;
        const int64_t most = MAX(total_in(shown, cost->function), cost->self);
        if (parts->parts.at[i].callee != NO_ID && cost->total > most) {
            cost->total = most;
            parts->is_estimate = true;
        }
    }
}

struct line_parts line_parts_of_graph(const struct profile *profile, metric_id column,
                                      enum line_grain grain)
{
    /* From the graph on show back to the loaded one. */
    VEC(struct graph_column) chain = {0};
    vec_push(&chain, (struct graph_column){profile, column});
    struct lineage lineage;
    while (lineage_of(vec_last(&chain)->profile, vec_last(&chain)->column, &lineage)) {
        const metric_id earlier = lineage.ancestor_metric[vec_last(&chain)->column];
        vec_push(&chain, (struct graph_column){lineage.ancestor, earlier});
    }

    struct line_parts parts = loaded_parts(*vec_last(&chain), grain);
    for (size_t i = chain.count - 1; i > 0; i--) {
        /* A comparison may hold means, and the parts are sums until lines_tally() weighs them. */
        if (chain.at[i - 1].profile->compared)
            cap_calls(&parts, chain.at[i]);
        take_step(&parts, chain.at[i], chain.at[i - 1]);
    }
    if (!profile->compared)
        cap_calls(&parts, chain.at[0]);

    vec_free(&chain);
    return parts;
}
