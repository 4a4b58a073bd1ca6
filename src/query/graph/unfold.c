#include "query/graph/unfold.h"

#include "base/progress.h"
#include "model/builder.h"
#include "query/rows/walk.h"

/* Books a row's self cost, and under a frame of its own whatever its children do not account for.
 * Rounding can leave a few units over, or short: those go to the row itself. */
static void book_row(struct builder *builder, struct rows *rows, row_id row, node_id node,
                     id_vec *children)
{
    children->count = 0;
    rows_children(rows, row, children);
    node_id rest = NO_ID;
    for (metric_id metric = 0; metric < builder->metrics.count; metric++) {
        const struct cost cost = rows_cost(rows, row, metric);
        int64_t left = builder->metrics.at[metric].kind == METRIC_COUNT ? cost.self : cost.total;
        for (size_t i = 0; builder->metrics.at[metric].kind == METRIC_COST && i < children->count;
             i++)
            left = saturating_add(left, -rows_cost(rows, children->at[i], metric).total);
        if (children->count == 0 && left > cost.self && cost.self >= 0) {
            if (rest == NO_ID)
                rest = builder_append(
                    builder, node, functions_add_named(builder->functions, TEXT("(not unfolded)")));
            builder_add(builder, rest, metric, left - cost.self);
            left = cost.self;
        }
        builder_add(builder, node, metric, cost.self >= 0 ? MAX(left, 0) : left);
    }
}

struct profile *profile_as_tree(struct profile *profile, struct error *error)
{
    if (!profile->graph)
        return profile_retain(profile);
    struct rows *rows = rows_open(profile, VIEW_TREE);
    const struct order order = order_default(rows, profile->metrics.preferred);
    struct builder builder;
    builder_start(&builder, profile->functions, &profile->metrics);
    metrics_mark_all_estimated(&builder.metrics, rows_estimate_reason(rows));
    id_vec path = {0}, children = {0};
    vec_push(&path, TREE_ROOT);
    struct walk walk;
    walk_start(&walk, rows, &order, &(struct threshold){0});
    while (walk_next(&walk) && progress_step(builder.count, 0)) {
        path.count = walk.depth + 1;
        const node_id parent = *vec_last(&path);
        vec_push(&path, builder_append(&builder, parent, rows_function(rows, walk.row)));
        book_row(&builder, rows, walk.row, *vec_last(&path), &children);
    }
    /* Cost that belongs to no function, such as that of a hidden root. */
    for (metric_id metric = 0; metric < builder.metrics.count; metric++)
        builder_add(&builder, TREE_ROOT, metric, graph_unowned_cost(profile->graph, metric));
    walk_stop(&walk);
    vec_free(&path);
    vec_free(&children);
    rows_close(rows);
    return builder_finish(&builder, error);
}
