#include "query/compare/twins.h"

#include "model/sides.h"

#include <assert.h>

struct twin {
    uint32_t run;
    row_id row;
};

/* What is known of one row of the comparison. */
struct entry {
    size_t first; /* its twins are a range of `twins.all` */
    uint32_t count;
    bool is_known, is_open;
    size_t first_below; /* if it is open: where the twins of its children start */
};

struct run_view {
    struct rows *rows;
    const struct run_metric *metrics;
};

/* A twin that waits for its place. */
struct found {
    row_id of;
    struct twin twin;
};

struct twins {
    VEC(struct run_view) runs;
    VEC(struct twin) all;
    struct entry root;
    VEC(struct entry) entries; /* by row */

    /* By metric; zeroed until they are counted. */
    struct family top_rows[METRIC_LIMIT], all_rows[METRIC_LIMIT];

    id_vec child_of; /* by function, plus one, while a row is being opened; otherwise 0 */
    id_vec children, run_children, unknown;
    VEC(struct found) found;
};

static void open_runs(struct twins *twins, const struct rows *rows,
                      const struct compared_side *side)
{
    for (size_t i = 0; side->runs && i < side->runs->count; i++) {
        const struct run_view view = {rows_open_alike(rows, side->runs->at[i]),
                                      &side->metrics[i * METRIC_LIMIT]};
        const size_t run = vec_push(&twins->runs, view);
        vec_push(&twins->all, (struct twin){(uint32_t)run, ROW_ROOT});
    }
}

static struct twins *twins_of(struct rows *rows)
{
    if (rows->twins)
        return rows->twins;

    assert(sides_have_spread(rows->profile->sides));
    struct twins *twins = memory_zeroed(1, sizeof *twins);
    open_runs(twins, rows, &rows->profile->sides->after);
    open_runs(twins, rows, &rows->profile->sides->before);
    twins->root = (struct entry){.count = (uint32_t)twins->runs.count, .is_known = true};
    vec_extend(&twins->child_of, functions_count(rows->profile->functions));

    rows->twins = twins;
    return twins;
}

/* Valid until the next call. */
static struct entry *entry_of(struct twins *twins, row_id row)
{
    if (row == ROW_ROOT)
        return &twins->root;
    vec_extend(&twins->entries, (size_t)row + 1);
    return &twins->entries.at[row];
}

static void find_below(struct twins *twins, struct twin above)
{
    struct rows *run = twins->runs.at[above.run].rows;
    twins->run_children.count = 0;
    rows_children(run, above.row, &twins->run_children);

    for (size_t i = 0; i < twins->run_children.count; i++) {
        const struct twin twin = {above.run, twins->run_children.at[i]};
        const uint32_t child = twins->child_of.at[rows_function(run, twin.row)];
        if (child == 0)
            continue;
        vec_push(&twins->found, (struct found){child - 1, twin});
        entry_of(twins, child - 1)->count++;
    }
}

/* Gives each child a range, and moves what was found there. */
static void place_found(struct twins *twins)
{
    size_t next = twins->all.count;
    for (size_t i = 0; i < twins->children.count; i++) {
        struct entry *entry = entry_of(twins, twins->children.at[i]);
        const uint32_t count = entry->count;
        *entry = (struct entry){.first = next, .is_known = true};
        next += count;
    }

    vec_extend(&twins->all, next);
    for (size_t i = 0; i < twins->found.count; i++) {
        struct entry *entry = entry_of(twins, twins->found.at[i].of);
        twins->all.at[entry->first + entry->count++] = twins->found.at[i].twin;
    }
    twins->found.count = 0;
}

static void open_row(struct twins *twins, struct rows *rows, row_id parent)
{
    id_vec *children = &twins->children;
    children->count = 0;
    rows_children(rows, parent, children);
    for (size_t i = 0; i < children->count; i++)
        twins->child_of.at[rows_function(rows, children->at[i])] = children->at[i] + 1;

    entry_of(twins, parent)->is_open = true;
    entry_of(twins, parent)->first_below = twins->all.count;
    const struct entry above = *entry_of(twins, parent);
    for (uint32_t i = 0; i < above.count; i++)
        find_below(twins, twins->all.at[above.first + i]);
    place_found(twins);

    for (size_t i = 0; i < children->count; i++)
        twins->child_of.at[rows_function(rows, children->at[i])] = 0;
}

static struct entry find_twins(struct twins *twins, struct rows *rows, row_id row)
{
    for (row_id above = row; !entry_of(twins, above)->is_known;) {
        above = rows_parent(rows, above);
        vec_push(&twins->unknown, above);
    }
    while (twins->unknown.count)
        open_row(twins, rows, twins->unknown.at[--twins->unknown.count]);
    return *entry_of(twins, row);
}

void twins_add_costs(struct rows *rows, row_id row, metric_id metric, bool self_only, double *costs)
{
    struct twins *twins = twins_of(rows);
    const struct entry entry = find_twins(twins, rows, row);
    for (uint32_t i = 0; i < entry.count; i++) {
        const struct twin twin = twins->all.at[entry.first + i];
        const struct run_view *run = &twins->runs.at[twin.run];
        const struct cost cost = rows_cost(run->rows, twin.row, run->metrics[metric].own);
        costs[twin.run] +=
            (double)(self_only ? cost.self : cost.total) * run->metrics[metric].factor;
    }
}

static void add_sizes(struct family *family, int64_t self, int64_t total)
{
    family->selves += (double)magnitude_of(self);
    family->totals += (double)magnitude_of(total);
}

static struct family family_of_top_rows(struct rows *rows, metric_id metric)
{
    struct family family = {0};
    id_vec top = {0};
    rows_children(rows, ROW_ROOT, &top);
    for (size_t i = 0; i < top.count; i++) {
        const struct cost after = rows_cost(rows, top.at[i], metric);
        const struct cost before =
            rows_cost(rows, top.at[i], profile_baseline(rows->profile, metric));
        family.count += after.weight || before.weight;
        add_sizes(&family, after.self, after.total);
        add_sizes(&family, before.self, before.total);
    }
    vec_free(&top);
    return family;
}

static void add_column_sizes(struct family *family, const struct profile *profile, metric_id column)
{
    const struct graph *graph = profile->graph;
    for (vertex_id vertex = 0; graph && vertex < graph->vertex_count; vertex++)
        add_sizes(family, graph->self[column][vertex], graph->total[column][vertex]);

    const struct tree *tree = &profile->tree;
    const bool is_count = profile->metrics.at[column].kind == METRIC_COUNT;
    for (node_id node = tree->first; node < tree->limit; node++) {
        const int64_t self = tree_self(tree, column, node);
        add_sizes(family, self, is_count ? self : tree_total(tree, column, node));
    }
}

/* The inverted tree and the trees of a graph are too large to count. Their figures are sums of the
 * call tree's, or shares of those of the functions and calls, and these stand in for them. */
static struct family family_of_all_rows(const struct profile *profile, metric_id metric)
{
    const metric_id baseline = profile_baseline(profile, metric);
    struct family family = {0};
    add_column_sizes(&family, profile, metric);
    add_column_sizes(&family, profile, baseline);

    if (profile->graph)
        family.count = (size_t)profile->graph->vertex_count + profile->graph->arc_count;

    const struct tree *tree = &profile->tree;
    for (node_id node = tree->first; node < tree->limit; node++)
        family.count += tree_magnitude(tree, metric, node, tree->end[node]) ||
                        tree_magnitude(tree, baseline, node, tree->end[node]);
    return family;
}

struct family twins_family(struct rows *rows, row_id row, metric_id metric)
{
    struct twins *twins = twins_of(rows);
    const bool is_of_functions = rows->view != VIEW_TREE && rows_parent(rows, row) == ROW_ROOT;
    struct family *family = is_of_functions ? &twins->top_rows[metric] : &twins->all_rows[metric];
    if (family->count > 0)
        return *family;

    if (is_of_functions)
        *family = family_of_top_rows(rows, metric);
    else
        *family = family_of_all_rows(rows->profile, metric);
    family->count = MAX(family->count, 1);
    return *family;
}

void twins_forget(struct rows *rows, row_id row)
{
    struct twins *twins = rows->twins;
    if (!twins || !entry_of(twins, row)->is_open)
        return;

    entry_of(twins, row)->is_open = false;
    const struct entry entry = *entry_of(twins, row);
    for (uint32_t i = entry.count; i-- > 0;) {
        const struct twin twin = twins->all.at[entry.first + i];
        rows_forget(twins->runs.at[twin.run].rows, twin.row);
    }

    /* The source has made all that is below this row last, and will use those ids again. */
    twins->children.count = 0;
    rows_children(rows, row, &twins->children);
    if (twins->children.count)
        twins->entries.count = MIN(twins->entries.count, twins->children.at[0]);
    twins->all.count = entry.first_below;
}

void twins_free(struct twins *twins)
{
    if (!twins)
        return;

    for (size_t i = 0; i < twins->runs.count; i++)
        rows_close(twins->runs.at[i].rows);
    vec_free(&twins->runs);
    vec_free(&twins->all);
    vec_free(&twins->entries);
    vec_free(&twins->child_of);
    vec_free(&twins->children);
    vec_free(&twins->run_children);
    vec_free(&twins->unknown);
    vec_free(&twins->found);
    free(twins);
}
