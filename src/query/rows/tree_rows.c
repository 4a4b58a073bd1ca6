#include "query/rows/tree_rows.h"

#include "base/bisect.h"

struct tree_rows {
    struct rows rows;
    id_vec matching; /* in preorder */
};

static void children(struct rows *rows, row_id parent, id_vec *out)
{
    const struct tree *tree = &rows->profile->tree;
    const node_id end = tree_children_end(tree, parent);
    for (node_id child = tree_first_child(tree, parent); child < end; child = tree->end[child])
        vec_push(out, child);
}

static row_id next_child(struct rows *rows, row_id parent, row_id previous)
{
    const struct tree *tree = &rows->profile->tree;
    const node_id next =
        previous == ROW_ROOT ? tree_first_child(tree, parent) : tree->end[previous];
    return next < tree_children_end(tree, parent) ? next : ROW_ROOT;
}

static bool has_children(struct rows *rows, row_id row)
{
    return rows->profile->tree.end[row] > row + 1;
}

static row_id parent(const struct rows *rows, row_id row)
{
    return tree_parent(&rows->profile->tree, row);
}

static function_id function(const struct rows *rows, row_id row)
{
    return rows->profile->tree.function[row];
}

static struct cost cost(struct rows *rows, row_id row, metric_id metric)
{
    const struct tree *tree = &rows->profile->tree;
    const int64_t self = tree_self(tree, metric, row);
    const bool is_count = rows->profile->metrics.at[metric].kind == METRIC_COUNT;
    return (struct cost){self, is_count ? self : tree_total(tree, metric, row),
                         tree_magnitude(tree, metric, row, tree->end[row])};
}

static void index_matches(struct rows *rows)
{
    id_vec *matching = &((struct tree_rows *)rows)->matching;
    const struct tree *tree = &rows->profile->tree;
    vec_reserve(matching, (size_t)tree->limit - tree->first + 1);

    /* Each node is written, and only a match is kept. */
    size_t count = 0;
    for (node_id node = tree->first; node < tree->limit; node++) {
        matching->at[count] = node;
        count += rows->matches[tree->function[node]];
    }
    matching->count = count;
}

static bool may_lead_to_match(struct rows *rows, row_id row)
{
    const id_vec *matching = &((struct tree_rows *)rows)->matching;
    if (!has_children(rows, row))
        return false;

    /* A subtree is a range of nodes, so the first match after the row decides. */
    size_t first;
    BISECT(first, 0, matching->count, matching->at[first] <= row);
    return first < matching->count && matching->at[first] < rows->profile->tree.end[row];
}

static void destroy(struct rows *rows)
{
    vec_free(&((struct tree_rows *)rows)->matching);
}

struct rows *tree_rows_open(struct profile *profile)
{
    static const struct rows_class class = {.children = children,
                                            .next_child = next_child,
                                            .has_children = has_children,
                                            .parent = parent,
                                            .function = function,
                                            .cost = cost,
                                            .index_matches = index_matches,
                                            .may_lead_to_match = may_lead_to_match,
                                            .destroy = destroy};

    return rows_create(sizeof(struct tree_rows), &class, profile, VIEW_TREE);
}
