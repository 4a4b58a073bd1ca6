#include "query/rows/rows.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "query/compare/twins.h"
#include "query/graph/rows.h"
#include "query/rows/flat_rows.h"
#include "query/rows/inverted_rows.h"
#include "query/rows/tree_rows.h"

void *rows_create(size_t size, const struct rows_class *class, struct profile *profile,
                  enum view view)
{
    struct rows *rows = memory_zeroed(1, size);
    *rows = (struct rows){.class = class, .profile = profile_retain(profile), .view = view};
    return rows;
}

struct rows *rows_open(struct profile *profile, enum view view)
{
    if (view == VIEW_FLAT)
        return flat_rows_open(profile);
    if (profile->graph)
        return graph_rows_open(profile, view);
    return view == VIEW_TREE ? tree_rows_open(profile) : inverted_rows_open(profile);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    twins_free(rows->twins);
    rows->class->destroy(rows);
    profile_release(rows->profile);
    free(rows);
}

bool rows_poll(struct rows *rows, uint64_t done, uint64_t total)
{
    if (progress_poll(done, total) || !rows->may_be_spoiled)
        return true;

    rows->is_spoiled = true;
    return false;
}

void rows_forget(struct rows *rows, row_id row)
{
    if (!rows->class->forget)
        return;
    twins_forget(rows, row);
    rows->class->forget(rows, row);
}

uint64_t rows_weight(struct rows *rows, row_id row, metric_id metric)
{
    const uint64_t weight = magnitude_of(rows_cost(rows, row, metric).weight);
    if (!rows->profile->compared)
        return weight;

    const uint64_t before =
        magnitude_of(rows_cost(rows, row, profile_baseline(rows->profile, metric)).weight);
    return MAX(weight, before);
}

void rows_path(const struct rows *rows, row_id row, id_vec *path)
{
    size_t depth = 0;
    for (row_id above = row; above != ROW_ROOT; above = rows_parent(rows, above))
        depth++;

    vec_reserve(path, depth);
    path->count = depth;
    for (; row != ROW_ROOT; row = rows_parent(rows, row))
        path->at[--depth] = row;
}

void rows_set_matches(struct rows *rows, const bool *matches)
{
    rows->matches = matches;
    rows->matches_indexed = false;
}

bool rows_may_lead_to_match(struct rows *rows, row_id row)
{
    if (!rows->class->index_matches)
        return false;

    if (!rows->matches_indexed)
        rows->class->index_matches(rows);
    rows->matches_indexed = true;
    return rows->class->may_lead_to_match(rows, row);
}

static bool is_unfolded(const struct rows *rows)
{
    return rows->profile->graph && (rows->view == VIEW_TREE || rows->view == VIEW_INVERTED);
}

enum accuracy rows_accuracy(const struct rows *rows, metric_id metric)
{
    const struct profile *profile = rows->profile;
    if (is_unfolded(rows))
        return ACCURACY_ESTIMATED;

    const metric_id other = profile->compared ? profile_baseline(profile, metric) : metric;
    return MAX(profile->metrics.at[metric].accuracy, profile->metrics.at[other].accuracy);
}

const char *rows_estimate_reason(const struct rows *rows)
{
    return is_unfolded(rows) ? graph_estimate_reason : rows->profile->metrics.estimate;
}
