/* Rows that are functions: the flat view, and the callers or callees of some chosen functions,
 * which are the same tally over fewer nodes or arcs. A row's id is its function's. */
#include "query/rows/flat_rows.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "query/filter/call_sites.h"
#include "query/filter/selector.h"
#include "query/rows/coverage.h"

struct tally {
    int64_t self, total;
};

/* A node, and the row that it counts toward. */
struct counted_node {
    node_id node;
    function_id row;
};

struct flat_rows {
    struct rows rows;
    uint32_t function_count;
    bool *listed;
    struct tally *tallies[COLUMN_LIMIT]; /* by function; each metric is tallied when first read */

    /* Only for callers and callees: */
    bool *chosen;                     /* the functions whose neighbours these are */
    function_id *callee_of;           /* see call_site_callees() */
    VEC(struct counted_node) counted; /* in preorder */
};

/* A stack counts once in a total, so a node inside the last one counted toward its row adds only to
 * the self cost. */
static inline void count_node(const struct tree *tree, metric_id metric, struct counted_node item,
                              struct tally *tallies, node_id *covered_until)
{
    const node_id until = covered_until[item.row];
    const bool is_outermost = item.node >= until;

    tallies[item.row].self += tree_self(tree, metric, item.node);
    tallies[item.row].total += is_outermost ? tree_total(tree, metric, item.node) : 0;
    covered_until[item.row] = MAX(until, tree->end[item.node]);
}

static void tally_tree(const struct flat_rows *flat, metric_id metric, struct tally *tallies)
{
    const struct tree *tree = &flat->rows.profile->tree;
    node_id *covered_until = memory_zeroed(flat->function_count, sizeof *covered_until);

    /* A tally is kept, so it is always finished. A cancel takes effect after it. */
    if (flat->rows.view == VIEW_FLAT) {
        for (node_id node = tree->first; node < tree->limit; node++) {
            progress_step(node, tree->limit);
            const struct counted_node item = {node, tree->function[node]};
            count_node(tree, metric, item, tallies, covered_until);
        }
    } else {
        for (size_t i = 0; i < flat->counted.count; i++)
            count_node(tree, metric, flat->counted.at[i], tallies, covered_until);
    }
    free(covered_until);
}

static void tally_vertices(const struct graph *graph, metric_id metric, struct tally *tallies)
{
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        tallies[graph->vertices[vertex].function] =
            (struct tally){graph->self[metric][vertex], graph->total[metric][vertex]};
}

/* The function that an arc is listed under, or NO_ID. */
static function_id neighbour_of(const struct flat_rows *flat, arc_id arc)
{
    const struct graph *graph = flat->rows.profile->graph;
    const function_id caller = graph->vertices[graph->arcs[arc].caller].function;
    const function_id callee = graph->vertices[graph->arcs[arc].callee].function;
    if (flat->rows.view == VIEW_CALLERS)
        return flat->chosen[callee] ? caller : NO_ID;
    return flat->chosen[caller] ? callee : NO_ID;
}

static void tally_arcs(const struct flat_rows *flat, metric_id metric, struct tally *tallies)
{
    const struct graph *graph = flat->rows.profile->graph;
    const bool is_count = flat->rows.profile->metrics.at[metric].kind == METRIC_COUNT;
    for (arc_id arc = 0; arc < graph->arc_count; arc++) {
        const function_id row = neighbour_of(flat, arc);
        if (row == NO_ID)
            continue;

        const vertex_id callee = graph->arcs[arc].callee;
        const int64_t total = graph->total[metric][callee];
        int64_t cost = graph->arc_cost[metric][arc];

        /* A recursive call states its cost again at every level. */
        if (!is_count && graph_arc_is_internal(graph, arc))
            cost = MIN(cost, MIN(total, graph->total[metric][graph->arcs[arc].caller]));

        tallies[row].total = saturating_add(tallies[row].total, cost);
        tallies[row].self = is_count ? tallies[row].total : 0;
    }
}

static const struct tally *tallies_of(struct flat_rows *flat, metric_id metric)
{
    if (flat->tallies[metric])
        return flat->tallies[metric];

    struct tally *tallies = memory_zeroed(flat->function_count, sizeof *tallies);
    const struct graph *graph = flat->rows.profile->graph;
    if (!graph)
        tally_tree(flat, metric, tallies);
    else if (flat->rows.view == VIEW_FLAT)
        tally_vertices(graph, metric, tallies);
    else
        tally_arcs(flat, metric, tallies);

    flat->tallies[metric] = tallies;
    return tallies;
}

static void children(struct rows *rows, row_id parent, id_vec *out)
{
    const struct flat_rows *flat = (struct flat_rows *)rows;
    for (function_id id = 0; parent == ROW_ROOT && id < flat->function_count; id++)
        if (flat->listed[id])
            vec_push(out, id);
}

static row_id next_child(struct rows *rows, row_id parent, row_id previous)
{
    const struct flat_rows *flat = (struct flat_rows *)rows;
    const function_id from = previous == ROW_ROOT ? 0 : previous + 1;
    for (function_id id = from; parent == ROW_ROOT && id < flat->function_count; id++)
        if (flat->listed[id])
            return id;
    return ROW_ROOT;
}

static bool has_children(struct rows *rows, row_id row)
{
    (void)rows, (void)row;
    return false;
}

static row_id parent(const struct rows *rows, row_id row)
{
    (void)rows, (void)row;
    return ROW_ROOT;
}

static function_id function(const struct rows *rows, row_id row)
{
    (void)rows;
    return row;
}

static struct cost cost(struct rows *rows, row_id row, metric_id metric)
{
    const struct tally tally = tallies_of((struct flat_rows *)rows, metric)[row];
    const bool is_count = rows->profile->metrics.at[metric].kind == METRIC_COUNT;
    const int64_t total = is_count ? tally.self : tally.total;
    return (struct cost){tally.self, total,
                         magnitude_of(tally.self) > magnitude_of(total) ? tally.self : total};
}

static void destroy(struct rows *rows)
{
    struct flat_rows *flat = (struct flat_rows *)rows;
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++)
        free(flat->tallies[metric]);
    free(flat->listed);
    free(flat->chosen);
    free(flat->callee_of);
    vec_free(&flat->counted);
}

static struct flat_rows *create(struct profile *profile, enum view view)
{
    static const struct rows_class class = {.children = children,
                                            .next_child = next_child,
                                            .has_children = has_children,
                                            .parent = parent,
                                            .function = function,
                                            .cost = cost,
                                            .destroy = destroy};
    struct flat_rows *flat = rows_create(sizeof *flat, &class, profile, view);
    flat->function_count = functions_count(profile->functions);
    return flat;
}

struct rows *flat_rows_open(struct profile *profile)
{
    struct flat_rows *flat = create(profile, VIEW_FLAT);
    flat->listed = profile_functions_used(profile);
    return &flat->rows;
}

/* The row that a node counts toward, or NO_ID. A call site stands between a function
 * and its caller: it is listed as the caller of its callee, and has that callee below it. */
static function_id row_of_node(const struct flat_rows *flat, node_id node)
{
    const function_id *callee_of = flat->callee_of;
    const struct tree *tree = &flat->rows.profile->tree;
    const function_id own = tree->function[node], callee = callee_of[own];
    const node_id parent_node = tree_parent(tree, node);
    const function_id caller = parent_node == TREE_ROOT ? NO_ID : tree->function[parent_node];
    const bool is_own_site = caller != NO_ID && callee_of[caller] == own;

    if (flat->rows.view == VIEW_CALLERS) {
        if (callee != NO_ID && flat->chosen[callee])
            return own;
        return flat->chosen[own] && !is_own_site ? caller : NO_ID;
    }

    if (callee != NO_ID && flat->chosen[own])
        return callee;
    if (caller == NO_ID || is_own_site)
        return NO_ID;

    const function_id stands_for = callee_of[caller] == NO_ID ? caller : callee_of[caller];
    return flat->chosen[stands_for] ? own : NO_ID;
}

static void list_neighbours(struct flat_rows *flat)
{
    const struct profile *profile = flat->rows.profile;
    flat->listed = memory_zeroed(flat->function_count, sizeof *flat->listed);

    for (node_id node = profile->tree.first; node < profile->tree.limit; node++) {
        progress_step(node, profile->tree.limit);
        const function_id row = row_of_node(flat, node);
        if (row != NO_ID) {
            vec_push(&flat->counted, (struct counted_node){node, row});
            flat->listed[row] = true;
        }
    }

    for (arc_id arc = 0; profile->graph && arc < profile->graph->arc_count; arc++)
        if (neighbour_of(flat, arc) != NO_ID)
            flat->listed[neighbour_of(flat, arc)] = true;
}

void rows_select_functions(const struct profile *profile, struct text selector, id_vec *out)
{
    function_id *callee_of = call_site_callees(profile);
    const uint32_t count = functions_count(profile->functions);
    bool *flags = profile_functions_used(profile);
    for (function_id id = 0; id < count; id++)
        if (callee_of[id] != NO_ID)
            flags[callee_of[id]] = true;

    selector_select(selector, profile->functions, flags);
    for (function_id id = 0; id < count; id++)
        if (flags[id])
            vec_push(out, id);

    free(flags);
    free(callee_of);
}

struct rows *rows_open_neighbours(struct profile *profile, enum view view,
                                  const function_id *chosen, size_t count)
{
    /* This can add functions, so it comes before they are counted. */
    function_id *callee_of = call_site_callees(profile);
    struct flat_rows *flat = create(profile, view);
    flat->callee_of = callee_of;

    flat->chosen = memory_zeroed(flat->function_count, sizeof *flat->chosen);
    for (size_t i = 0; i < count; i++)
        flat->chosen[chosen[i]] = true;

    list_neighbours(flat);
    return &flat->rows;
}

struct rows *rows_open_alike(const struct rows *rows, struct profile *profile)
{
    if (rows->view != VIEW_CALLERS && rows->view != VIEW_CALLEES)
        return rows_open(profile, rows->view);

    const struct flat_rows *flat = (const struct flat_rows *)rows;
    id_vec chosen = {0};
    for (function_id id = 0; id < flat->function_count; id++)
        if (flat->chosen[id])
            vec_push(&chosen, id);

    struct rows *alike = rows_open_neighbours(profile, rows->view, chosen.at, chosen.count);
    vec_free(&chosen);
    return alike;
}

static int64_t chosen_total_in_graph(const struct flat_rows *flat, metric_id metric)
{
    const struct graph *graph = flat->rows.profile->graph;
    int64_t total = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        if (flat->chosen[graph->vertices[vertex].function])
            total = saturating_add(total, graph->total[metric][vertex]);
    return total;
}

int64_t rows_neighbourhood_total(const struct rows *rows, metric_id metric)
{
    const struct flat_rows *flat = (const struct flat_rows *)rows;
    if (rows->profile->graph)
        return chosen_total_in_graph(flat, metric);

    /* A call site's cost is its callee's. */
    bool *counted = memory_copy(flat->chosen, flat->function_count, sizeof *counted);
    for (function_id id = 0; id < flat->function_count; id++)
        if (flat->callee_of[id] != NO_ID)
            counted[id] |= flat->chosen[flat->callee_of[id]];

    const int64_t total = coverage_of(rows->profile, counted, flat->function_count, metric).cost;
    free(counted);
    return total;
}
