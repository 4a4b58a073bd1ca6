#include "query/graph/rows.h"

#include "base/arithmetic.h"
#include "query/graph/cycle_tree.h"
#include "query/rows/made_rows.h"

#include <math.h>

const char graph_estimate_reason[] =
    "This profile has call counts and costs between pairs of functions, but no stacks. Anything "
    "deeper than one call assumes that all calls of a function are alike. Each member of a cycle "
    "is shown once, and rows under 0.01% are not unfolded.";

/* Paths multiply exponentially, but at most this many in one level can be unfolded further. */
enum { SMALLEST_PART = 10000 };

/* A row's details: the vertex through which its component was entered, and its position in the
 * cycle's tree from there. An inverted row has only its own vertex. */
enum { ENTRY, POSITION };

struct entered_cycle {
    struct cycle_tree tree;
    int64_t *totals; /* see cycle_tree_totals() */
};

struct graph_rows {
    struct made_rows made;
    const struct graph *graph;
    struct flow *flows;
    struct entered_cycle *cycles;    /* by entry vertex; made when first needed */
    bool *over_budget;               /* by entry vertex: its cycle is not unfolded from there */
    uint64_t smallest[COLUMN_LIMIT]; /* a row is unfolded if it has more than this of some metric */
    bool *on_path;                   /* by vertex: whether a row of `path` has it */
    id_vec path;                     /* to the inverted row that was opened last */
    bool *leads_to_match; /* by component: a match is in it, or further in this view's direction */
};

static const struct entered_cycle *cycle_from(struct graph_rows *rows, vertex_id entry)
{
    struct entered_cycle *cycle = &rows->cycles[entry];
    if (cycle->tree.count == 0) {
        cycle->tree = cycle_tree_create(rows->made.rows.profile, entry);
        cycle->totals = cycle_tree_totals(&cycle->tree, rows->made.rows.profile, rows->flows);
    }
    return cycle;
}

static vertex_id vertex_of(struct graph_rows *rows, row_id row)
{
    const uint32_t *detail = rows->made.all.at[row].detail;
    if (detail[POSITION] == 0)
        return detail[ENTRY];
    return cycle_from(rows, detail[ENTRY])->tree.vertex[detail[POSITION]];
}

static metric_id metric_count(const struct graph_rows *rows)
{
    return rows->made.rows.profile->metrics.count;
}

/* The flow at and below a position, over all the calls that enter its component. */
static int64_t flow_below(struct graph_rows *rows, vertex_id entry, uint32_t position,
                          metric_id metric)
{
    /* Rows that are never opened should not need their cycle's tree. */
    if (position == 0)
        return rows->flows[metric].in_component[rows->graph->vertices[entry].component];
    return cycle_from(rows, entry)->totals[(size_t)position * metric_count(rows) + metric];
}

/* How much of everything that its function does happens in this row of the tree. */
static double share_in_row(struct graph_rows *rows, row_id row, metric_id metric)
{
    const uint32_t *detail = rows->made.all.at[row].detail;
    return ratio_of(made_rows_amounts(&rows->made, row)[metric],
                    flow_below(rows, detail[ENTRY], detail[POSITION], metric));
}

static int64_t *add_row(struct graph_rows *rows, row_id parent, vertex_id vertex)
{
    const row_id row = made_rows_add(&rows->made, parent, rows->graph->vertices[vertex].function);
    rows->made.all.at[row].detail[ENTRY] = vertex;
    return made_rows_amounts(&rows->made, row);
}

static bool is_worth_unfolding(const struct graph_rows *rows, row_id row)
{
    for (metric_id metric = 0; metric < metric_count(rows); metric++)
        if (magnitude_of(made_rows_amounts(&rows->made, row)[metric]) > rows->smallest[metric])
            return true;
    return false;
}

static void make_roots(struct graph_rows *rows)
{
    const struct graph *graph = rows->graph;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (!graph->vertices[vertex].is_root)
            continue;

        int64_t *amounts = add_row(rows, ROW_ROOT, vertex);
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = rows->flows[metric].from_outside[graph->vertices[vertex].component];
    }
}

static void make_inverted_top_rows(struct graph_rows *rows)
{
    const struct graph *graph = rows->graph;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        int64_t *amounts = add_row(rows, ROW_ROOT, vertex);
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = graph->self[metric][vertex];
    }
}

/* Takes one share of several figures. The parts are cut from a running sum, so that they add up to
 * the share of the whole. */
struct scaler {
    double share, sum;
    int64_t given;
};

static int64_t scale_next(struct scaler *scaler, int64_t figure)
{
    /* A double would lose the last digits of a large figure. */
    if (scaler->share == 1)
        return figure;

    const int64_t given_before = scaler->given;
    scaler->sum += (double)figure;
    round_to_integer(scaler->sum * scaler->share, &scaler->given);
    return saturating_add(scaler->given, -given_before);
}

static void make_callees_in_cycle(struct graph_rows *rows, row_id parent, struct scaler *scalers)
{
    const vertex_id entry = rows->made.all.at[parent].detail[ENTRY];
    const uint32_t position = rows->made.all.at[parent].detail[POSITION];
    const struct cycle_tree *tree = &cycle_from(rows, entry)->tree;

    for (uint32_t child = tree->first_child[position]; child != NO_ID;
         child = tree->next_sibling[child]) {
        int64_t *amounts = add_row(rows, parent, tree->vertex[child]);
        vec_last(&rows->made.all)->detail[ENTRY] = entry;
        vec_last(&rows->made.all)->detail[POSITION] = child;
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = scale_next(&scalers[metric], flow_below(rows, entry, child, metric));
    }
}

static void make_callees(struct graph_rows *rows, row_id parent)
{
    const struct graph *graph = rows->graph;
    const vertex_id vertex = vertex_of(rows, parent);

    /* The self cost is the first figure, as it is in cost(), so that the row adds up. */
    struct scaler scalers[COLUMN_LIMIT] = {{0}};
    for (metric_id metric = 0; metric < metric_count(rows); metric++) {
        scalers[metric].share = share_in_row(rows, parent, metric);
        scale_next(&scalers[metric], graph->self[metric][vertex]);
    }

    if (graph_component_of(graph, vertex)->cycle)
        make_callees_in_cycle(rows, parent, scalers);
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        if (graph_arc_is_internal(graph, arc))
            continue;

        int64_t *amounts = add_row(rows, parent, graph->arcs[arc].callee);
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = scale_next(&scalers[metric], rows->flows[metric].through_arc[arc]);
    }
}

static void shorten_path(struct graph_rows *rows)
{
    rows->on_path[vertex_of(rows, *vec_last(&rows->path))] = false;
    rows->path.count--;
}

/* Takes only the steps in which the two paths differ. A row's id is greater than its parent's. */
static void move_path(struct graph_rows *rows, row_id row)
{
    id_vec *path = &rows->path;
    id_vec missing = {0};
    for (; row != ROW_ROOT; row = rows->made.all.at[row].parent) {
        while (path->count && *vec_last(path) > row)
            shorten_path(rows);
        if (path->count && *vec_last(path) == row)
            break;
        vec_push(&missing, row);
    }
    while (row == ROW_ROOT && path->count)
        shorten_path(rows);

    while (missing.count) {
        vec_push(path, missing.at[--missing.count]);
        rows->on_path[vertex_of(rows, *vec_last(path))] = true;
    }
    vec_free(&missing);
}

static void forget(struct rows *base, row_id row)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    while (rows->path.count && *vec_last(&rows->path) > row)
        shorten_path(rows);
    made_rows_forget(base, row);
}

static bool comes_from_path(const struct graph_rows *rows, arc_id arc)
{
    return rows->on_path[rows->graph->arcs[arc].caller];
}

/* Callers that are on the path already get no row. Cost that went round the cycle through them
 * still entered by one of the other callers, so those share it. */
static void share_among_callers(struct graph_rows *rows, row_id parent, row_id first_child,
                                metric_id metric)
{
    const struct arc_list in = graph_arcs_into(rows->graph, vertex_of(rows, parent));
    const double *shares = rows->flows[metric].caller_share;
    double off_path = 1;
    for (uint32_t i = 0; i < in.count; i++)
        if (comes_from_path(rows, in.at[i]))
            off_path -= shares[in.at[i]];

    const int64_t amount = made_rows_amounts(&rows->made, parent)[metric];
    double so_far = 0;
    int64_t given = 0;
    row_id child = first_child;
    for (uint32_t i = 0; i < in.count; i++) {
        if (comes_from_path(rows, in.at[i]))
            continue;

        so_far += shares[in.at[i]];
        const int64_t due = so_far > 0 ? share_of(amount, so_far / fmax(off_path, so_far)) : 0;
        made_rows_amounts(&rows->made, child)[metric] = due - given;
        given = due;
        child++;
    }
}

static void make_callers(struct graph_rows *rows, row_id parent)
{
    const struct arc_list in = graph_arcs_into(rows->graph, vertex_of(rows, parent));
    const row_id first_child = (row_id)rows->made.all.count;
    move_path(rows, parent);

    for (uint32_t i = 0; i < in.count; i++)
        if (!comes_from_path(rows, in.at[i]))
            add_row(rows, parent, rows->graph->arcs[in.at[i]].caller);
    for (metric_id metric = 0; metric < metric_count(rows); metric++)
        share_among_callers(rows, parent, first_child, metric);
}

/* Most of a dense graph's paths get nothing at all. */
static void drop_empty_rows(struct graph_rows *rows, row_id first)
{
    static const int64_t nothing[COLUMN_LIMIT];
    struct made_rows *made = &rows->made;
    const size_t size = metric_count(rows) * sizeof(int64_t);
    row_id kept = first;
    for (row_id row = first; row < made->all.count; row++) {
        if (memcmp(made_rows_amounts(made, row), nothing, size) == 0)
            continue;
        memmove(made_rows_amounts(made, kept), made_rows_amounts(made, row), size);
        made->all.at[kept++] = made->all.at[row];
    }
    made->all.count = kept;
    made->amounts.count = (size_t)kept * metric_count(rows);
}

static void make_tree_children(struct made_rows *made, row_id parent)
{
    struct graph_rows *rows = (struct graph_rows *)made;
    const row_id first = (row_id)made->all.count;
    if (parent == ROW_ROOT)
        make_roots(rows);
    else if (is_worth_unfolding(rows, parent) &&
             !rows->over_budget[made->all.at[parent].detail[ENTRY]])
        make_callees(rows, parent);
    drop_empty_rows(rows, first);
}

/* However small a function is, its direct callers are shown. */
static void make_inverted_children(struct made_rows *made, row_id parent)
{
    struct graph_rows *rows = (struct graph_rows *)made;
    const row_id first = (row_id)made->all.count;
    if (parent == ROW_ROOT)
        make_inverted_top_rows(rows);
    else if (made->all.at[parent].parent == ROW_ROOT || is_worth_unfolding(rows, parent))
        make_callers(rows, parent);
    drop_empty_rows(rows, first);
}

static bool has_children(struct rows *rows, row_id row)
{
    return made_rows_next_child(rows, row, ROW_ROOT) != ROW_ROOT;
}

static struct cost cost(struct rows *base, row_id row, metric_id metric)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    if (base->view == VIEW_INVERTED)
        return made_rows_inverted_cost(base, row, metric);

    struct scaler scaler = {.share = share_in_row(rows, row, metric)};
    const int64_t self = scale_next(&scaler, rows->graph->self[metric][vertex_of(rows, row)]);
    const int64_t amount = made_rows_amounts(&rows->made, row)[metric];
    const bool is_count = base->profile->metrics.at[metric].kind == METRIC_COUNT;
    return (struct cost){.self = self, .total = is_count ? self : amount, .weight = amount};
}

static void spread_to_callers(const struct graph *graph, bool *flags)
{
    for (uint32_t i = 0; i < graph->vertex_count; i++) {
        const vertex_id vertex = graph->members[i];
        for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
            flags[graph->vertices[vertex].component] |= flags[graph_callee_component(graph, arc)];
    }
}

static void spread_to_callees(const struct graph *graph, bool *flags)
{
    for (uint32_t i = graph->vertex_count; i-- > 0;) {
        const vertex_id vertex = graph->members[i];
        for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
            flags[graph_callee_component(graph, arc)] |= flags[graph->vertices[vertex].component];
    }
}

static void index_matches(struct rows *base)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    const struct graph *graph = rows->graph;
    bool *flags = memory_zeroed(graph->component_count, sizeof *flags);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++)
        flags[graph->vertices[vertex].component] |= base->matches[graph->vertices[vertex].function];

    if (base->view == VIEW_INVERTED)
        spread_to_callees(graph, flags);
    else
        spread_to_callers(graph, flags);

    free(rows->leads_to_match);
    rows->leads_to_match = flags;
}

static bool may_lead_to_match(struct rows *base, row_id row)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    return rows->leads_to_match[rows->graph->vertices[vertex_of(rows, row)].component];
}

static void destroy(struct rows *base)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    for (vertex_id vertex = 0; vertex < rows->graph->vertex_count; vertex++) {
        cycle_tree_free(&rows->cycles[vertex].tree);
        free(rows->cycles[vertex].totals);
    }
    free(rows->cycles);
    free(rows->on_path);
    vec_free(&rows->path);
    free(rows->over_budget);
    free(rows->leads_to_match);
    flows_free(rows->flows, base->profile);
    made_rows_destroy(base);
}

struct rows *graph_rows_open(struct profile *profile, enum view view)
{
    static const struct rows_class class = {.children = made_rows_children,
                                            .next_child = made_rows_next_child,
                                            .has_children = has_children,
                                            .parent = made_rows_parent,
                                            .function = made_rows_function,
                                            .cost = cost,
                                            .forget = forget,
                                            .index_matches = index_matches,
                                            .may_lead_to_match = may_lead_to_match,
                                            .destroy = destroy};
    struct graph_rows *rows =
        made_rows_create(sizeof *rows, &class, profile, view,
                         view == VIEW_INVERTED ? make_inverted_children : make_tree_children);
    rows->graph = profile->graph;
    rows->flows = flows_create(profile);
    rows->cycles = memory_zeroed(rows->graph->vertex_count, sizeof *rows->cycles);
    rows->over_budget = cycle_entries_over_budget(profile, rows->flows);
    rows->on_path = memory_zeroed(rows->graph->vertex_count, sizeof *rows->on_path);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        rows->smallest[metric] = (uint64_t)profile_magnitude(profile, metric) / SMALLEST_PART;
    return &rows->made.rows;
}

/* Gives `share` to the members at and below one position of a cycle's tree. */
static void share_within_cycle(const struct cycle_tree *tree, uint32_t top, double share,
                               double *shares)
{
    id_vec pending = {0};
    vec_push(&pending, top);
    for (size_t i = 0; i < pending.count; i++) {
        const uint32_t position = pending.at[i];
        shares[tree->vertex[position]] = share;
        for (uint32_t child = tree->first_child[position]; child != NO_ID;
             child = tree->next_sibling[child])
            vec_push(&pending, child);
    }
    vec_free(&pending);
}

double *graph_rows_shares(struct rows *base, row_id row, metric_id metric)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    const struct graph *graph = rows->graph;
    const struct flow *flow = &rows->flows[metric];
    const uint32_t *detail = rows->made.all.at[row].detail;
    double *shares = memory_zeroed(graph->vertex_count, sizeof *shares);
    share_within_cycle(&cycle_from(rows, detail[ENTRY])->tree, detail[POSITION],
                       share_in_row(rows, row, metric), shares);

    /* Callers first: each passes its share of its calls on to the components that they enter. */
    double *entering = memory_zeroed(graph->component_count, sizeof *entering);
    for (uint32_t i = graph->vertex_count; i-- > 0;) {
        const vertex_id vertex = graph->members[i];
        const uint32_t component = graph->vertices[vertex].component;
        if (flow->in_component[component])
            shares[vertex] += entering[component] / (double)flow->in_component[component];

        for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
            entering[graph_callee_component(graph, arc)] +=
                shares[vertex] * (double)flow->through_arc[arc];
    }
    free(entering);
    return shares;
}
