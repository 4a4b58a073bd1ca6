#include "query/graph/rows.h"

#include "base/arithmetic.h"
#include "query/graph/unfolding.h"
#include "query/rows/made_rows.h"

#include <math.h>

const char graph_estimate_reason[] =
    "This profile has call counts and costs between pairs of functions, but no stacks. Anything "
    "deeper than one call assumes that all calls of a function are alike. Each member of a cycle "
    "is shown once, and rows under 0.01% are not unfolded.";

/* Paths multiply exponentially, but at most this many in one level can be unfolded further. */
enum { SMALLEST_PART = 10000 };

/* A row's details: the vertex through which its component was entered, and its place from there.
 * An inverted row has only its own vertex. */
enum { ENTRY, PLACE };

struct graph_rows {
    struct made_rows made;
    const struct graph *graph;
    struct flow *flows;
    struct unfolding *unfoldings; /* by entry vertex; made when first needed */
    bool *too_costly;             /* by entry vertex: it gets none */
    uint64_t smallest[COLUMN_LIMIT];
    bool *on_path;    /* by vertex, while an inverted row is being opened */
    bool *near_match; /* by component: a match is in it, or further along this view's direction */
};

static const struct unfolding *unfolding_of(struct graph_rows *rows, vertex_id entry)
{
    if (rows->unfoldings[entry].count == 0)
        rows->unfoldings[entry] = unfolding_create(rows->made.rows.profile, rows->flows, entry);
    return &rows->unfoldings[entry];
}

static vertex_id vertex_of(struct graph_rows *rows, row_id row)
{
    const uint32_t *detail = rows->made.all.at[row].detail;
    return detail[PLACE] ? unfolding_of(rows, detail[ENTRY])->vertex[detail[PLACE]] : detail[ENTRY];
}

static metric_id metric_count(const struct graph_rows *rows)
{
    return rows->made.rows.profile->metrics.count;
}

/* How much of everything that its function does happens in this row of the tree. */
static double share_in_row(struct graph_rows *rows, row_id row, metric_id metric)
{
    const uint32_t *detail = rows->made.all.at[row].detail;
    const size_t below = (size_t)detail[PLACE] * metric_count(rows) + metric;
    const int64_t whole =
        detail[PLACE]
            ? unfolding_of(rows, detail[ENTRY])->below[below]
            : rows->flows[metric].in_component[rows->graph->vertices[detail[ENTRY]].component];
    return ratio_of(made_rows_amounts(&rows->made, row)[metric], whole);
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

static void make_top_rows(struct graph_rows *rows)
{
    const struct graph *graph = rows->graph;
    const bool inverted = rows->made.rows.view == VIEW_INVERTED;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (!inverted && !graph->vertices[vertex].is_root)
            continue;
        int64_t *amounts = add_row(rows, ROW_ROOT, vertex);
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] =
                inverted ? graph->self[metric][vertex]
                         : rows->flows[metric].from_outside[graph->vertices[vertex].component];
    }
}

/* Takes one share of several figures. They are cut from a running sum, so that the parts add up to
 * the share of the whole. */
struct cutter {
    double share, sum;
    int64_t given;
};

static int64_t cut(struct cutter *cutter, int64_t figure)
{
    const int64_t before = cutter->given;
    cutter->sum += (double)figure;
    if (cutter->share == 1)
        return figure;
    round_to_integer(cutter->sum * cutter->share, &cutter->given);
    return saturating_add(cutter->given, -before);
}

static void make_fellow_members(struct graph_rows *rows, row_id parent, struct cutter *cutters)
{
    const struct made_row opened = rows->made.all.at[parent];
    const struct unfolding *unfolding = unfolding_of(rows, opened.detail[ENTRY]);
    uint32_t place = unfolding->first_child[opened.detail[PLACE]];
    for (; place != NO_ID; place = unfolding->next_sibling[place]) {
        int64_t *amounts = add_row(rows, parent, unfolding->vertex[place]);
        vec_last(&rows->made.all)->detail[ENTRY] = opened.detail[ENTRY];
        vec_last(&rows->made.all)->detail[PLACE] = place;
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = cut(&cutters[metric],
                                  unfolding->below[(size_t)place * metric_count(rows) + metric]);
    }
}

static void make_callees(struct graph_rows *rows, row_id parent)
{
    const struct graph *graph = rows->graph;
    const vertex_id vertex = vertex_of(rows, parent);
    struct cutter cutters[COLUMN_LIMIT] = {{0}};
    for (metric_id metric = 0; metric < metric_count(rows); metric++) {
        cutters[metric].share = share_in_row(rows, parent, metric);
        cut(&cutters[metric], graph->self[metric][vertex]);
    }
    if (graph_component_of(graph, vertex)->cycle)
        make_fellow_members(rows, parent, cutters);
    for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++) {
        if (graph_arc_is_internal(graph, arc))
            continue;
        int64_t *amounts = add_row(rows, parent, graph->arcs[arc].callee);
        for (metric_id metric = 0; metric < metric_count(rows); metric++)
            amounts[metric] = cut(&cutters[metric], rows->flows[metric].through_arc[arc]);
    }
}

/* Only a member of the same cycle can be on the path already, and those are its last rows. */
static void mark_path(struct graph_rows *rows, row_id row, bool mark)
{
    const struct component *cycle = graph_component_of(rows->graph, vertex_of(rows, row));
    for (; row != ROW_ROOT && graph_component_of(rows->graph, vertex_of(rows, row)) == cycle;
         row = rows->made.all.at[row].parent)
        rows->on_path[vertex_of(rows, row)] = mark;
}

/* What would go round a cycle again came in by one of the other calls in the end. */
static void share_among_callers(struct graph_rows *rows, row_id parent, row_id first_child,
                                metric_id metric)
{
    const struct graph *graph = rows->graph;
    const vertex_id vertex = vertex_of(rows, parent);
    const double *shares = rows->flows[metric].caller_share;
    const int64_t amount = made_rows_amounts(&rows->made, parent)[metric];
    double open = 1, so_far = 0;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        open -= rows->on_path[graph->arcs[graph->in[in]].caller] ? shares[graph->in[in]] : 0;
    int64_t given = 0;
    row_id child = first_child;
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++) {
        if (rows->on_path[graph->arcs[graph->in[in]].caller])
            continue;
        so_far += shares[graph->in[in]];
        const int64_t due = so_far > 0 ? share_of(amount, so_far / fmax(open, so_far)) : 0;
        made_rows_amounts(&rows->made, child++)[metric] = due - given;
        given = due;
    }
}

static void make_callers(struct graph_rows *rows, row_id parent)
{
    const struct graph *graph = rows->graph;
    const vertex_id vertex = vertex_of(rows, parent);
    const row_id first_child = (row_id)rows->made.all.count;
    mark_path(rows, parent, true);
    for (arc_id in = graph->first_in[vertex]; in < graph->first_in[vertex + 1]; in++)
        if (!rows->on_path[graph->arcs[graph->in[in]].caller])
            add_row(rows, parent, graph->arcs[graph->in[in]].caller);
    for (metric_id metric = 0; metric < metric_count(rows); metric++)
        share_among_callers(rows, parent, first_child, metric);
    mark_path(rows, parent, false);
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

static bool can_unfold(const struct graph_rows *rows, row_id row)
{
    const struct made_row *made = &rows->made.all.at[row];
    if (rows->made.rows.view == VIEW_INVERTED)
        return made->parent == ROW_ROOT || is_worth_unfolding(rows, row);
    return is_worth_unfolding(rows, row) && !rows->too_costly[made->detail[ENTRY]];
}

static void make_children(struct made_rows *made, row_id parent)
{
    struct graph_rows *rows = (struct graph_rows *)made;
    const row_id first = (row_id)made->all.count;
    if (parent == ROW_ROOT)
        make_top_rows(rows);
    else if (can_unfold(rows, parent))
        (made->rows.view == VIEW_INVERTED ? make_callers : make_callees)(rows, parent);
    drop_empty_rows(rows, first);
}

static bool has_children(struct rows *rows, row_id row)
{
    id_vec children = {0};
    rows_children(rows, row, &children);
    const bool any = children.count > 0;
    vec_free(&children);
    return any;
}

static struct cost cost(struct rows *base, row_id row, metric_id metric)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    if (base->view == VIEW_INVERTED)
        return made_rows_inverted_cost(base, row, metric);
    const int64_t amount = made_rows_amounts(&rows->made, row)[metric];
    const int64_t self = cut(&(struct cutter){.share = share_in_row(rows, row, metric)},
                             rows->graph->self[metric][vertex_of(rows, row)]);
    const bool is_count = base->profile->metrics.at[metric].kind == METRIC_COUNT;
    return (struct cost){self, is_count ? self : amount, amount};
}

static void index_matches(struct rows *base)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    const struct graph *graph = rows->graph;
    const bool inverted = base->view == VIEW_INVERTED;
    free(rows->near_match);
    bool *near = rows->near_match = memory_zeroed(graph->component_count, sizeof *near);
    /* Members are listed callees first. */
    for (uint32_t i = 0; i < graph->vertex_count; i++) {
        const vertex_id vertex = graph->members[inverted ? graph->vertex_count - 1 - i : i];
        const arc_id *first = inverted ? graph->first_in : graph->first_out;
        bool *own = &near[graph->vertices[vertex].component];
        *own |= base->matches[graph->vertices[vertex].function];
        for (arc_id at = first[vertex]; at < first[vertex + 1]; at++) {
            const vertex_id next =
                inverted ? graph->arcs[graph->in[at]].caller : graph->arcs[at].callee;
            *own |= near[graph->vertices[next].component];
        }
    }
}

static bool may_lead_to_match(struct rows *base, row_id row)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    return rows->near_match[rows->graph->vertices[vertex_of(rows, row)].component];
}

static void destroy(struct rows *base)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    for (vertex_id vertex = 0; vertex < rows->graph->vertex_count; vertex++)
        unfolding_free(&rows->unfoldings[vertex]);
    free(rows->unfoldings);
    free(rows->on_path);
    free(rows->too_costly);
    free(rows->near_match);
    flows_free(rows->flows, base->profile);
    made_rows_destroy(base);
}

struct rows *graph_rows_open(struct profile *profile, enum view view)
{
    static const struct rows_class class = {made_rows_children,
                                            has_children,
                                            made_rows_parent,
                                            made_rows_function,
                                            cost,
                                            made_rows_forget,
                                            index_matches,
                                            may_lead_to_match,
                                            destroy};
    struct graph_rows *rows = made_rows_create(sizeof *rows, &class, profile, view, make_children);
    rows->graph = profile->graph;
    rows->flows = flows_create(profile);
    rows->unfoldings = memory_zeroed(rows->graph->vertex_count, sizeof *rows->unfoldings);
    rows->too_costly = unfoldings_too_costly(profile, rows->flows);
    rows->on_path = memory_zeroed(rows->graph->vertex_count, sizeof *rows->on_path);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        rows->smallest[metric] = (uint64_t)profile_magnitude(profile, metric) / SMALLEST_PART;
    return &rows->made.rows;
}

/* Gives `share` to the members at and below one place of an unfolding. */
static void share_within_cycle(const struct unfolding *unfolding, uint32_t top, double share,
                               double *shares)
{
    id_vec places = {0};
    vec_push(&places, top);
    while (places.count) {
        const uint32_t place = places.at[--places.count];
        shares[unfolding->vertex[place]] = share;
        uint32_t child = unfolding->first_child[place];
        for (; child != NO_ID; child = unfolding->next_sibling[child])
            vec_push(&places, child);
    }
    vec_free(&places);
}

double *graph_rows_shares(struct rows *base, row_id row, metric_id metric)
{
    struct graph_rows *rows = (struct graph_rows *)base;
    const struct graph *graph = rows->graph;
    const struct flow *flow = &rows->flows[metric];
    const uint32_t *detail = rows->made.all.at[row].detail;
    double *shares = memory_zeroed(graph->vertex_count, sizeof *shares);
    double *entering = memory_zeroed(graph->component_count, sizeof *entering);
    share_within_cycle(unfolding_of(rows, detail[ENTRY]), detail[PLACE],
                       share_in_row(rows, row, metric), shares);
    for (uint32_t i = graph->vertex_count; i-- > 0;) {
        const vertex_id vertex = graph->members[i];
        const uint32_t component = graph->vertices[vertex].component;
        if (flow->in_component[component])
            shares[vertex] += entering[component] / (double)flow->in_component[component];
        for (arc_id arc = graph->first_out[vertex]; arc < graph->first_out[vertex + 1]; arc++)
            entering[graph->vertices[graph->arcs[arc].callee].component] +=
                shares[vertex] * (double)flow->through_arc[arc];
    }
    free(entering);
    return shares;
}
