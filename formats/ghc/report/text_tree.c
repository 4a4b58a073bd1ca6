#include "formats/ghc/report/text_tree.h"

bool ghc_tree_fits(const struct ghc_tree *tree, const struct ghc_row *row)
{
    return !tree->path.count || row->depth > 0;
}

bool ghc_tree_skips_level(const struct ghc_tree *tree, const struct ghc_row *row)
{
    return row->depth != UNKNOWN_DEPTH && row->depth > tree->path.count;
}

/* The least that a figure can stand for, in 0.05%. */
static int32_t least_of(figure share)
{
    return 2 * share - (share > 0);
}

static int32_t room_in(const struct printed_row *row, metric_id metric)
{
    return 2 * row->inherited[metric] + 1 - least_of(row->self[metric]);
}

static bool has_room(const struct open_row *parent, const struct printed_row *child)
{
    return least_of(child->inherited[GHC_TIME]) <= parent->room[GHC_TIME] &&
           least_of(child->inherited[GHC_ALLOC]) <= parent->room[GHC_ALLOC];
}

/* A row whose children have all been read has no inherited cost left for another. So the parent is
 * the deepest open row that has. */
static void close_full_rows(struct ghc_tree *tree, const struct printed_row *child)
{
    while (tree->path.count > 1 && !has_room(vec_last(&tree->path), child))
        tree->path.count--;
}

static inline node_id open_row(struct ghc_tree *tree, function_id function,
                               const struct printed_row *printed)
{
    const node_id parent = tree->path.count ? vec_last(&tree->path)->node : TREE_ROOT;
    const node_id node = builder_append(tree->builder, parent, function);
    vec_push(&tree->path,
             (struct open_row){node, {room_in(printed, GHC_TIME), room_in(printed, GHC_ALLOC)}});
    if (tree->figures)
        vec_push(&tree->figures->rows, *printed);
    return node;
}

static inline void spend_room(struct open_row *parent, const struct printed_row *child)
{
    for (metric_id metric = 0; metric < GHC_COSTS; metric++)
        if (child->inherited[metric])
            parent->room[metric] =
                MAX(parent->room[metric] - least_of(child->inherited[metric]), 0);
}

static void mark_path_incomplete(struct ghc_tree *tree)
{
    if (tree->figures && tree->path.count)
        figures_mark_incomplete(tree->figures, tree->builder, vec_last(&tree->path)->node);
}

/* One node stands for all the missing levels, so that the survivors keep their depths. */
static void bridge_lost_rows(struct ghc_tree *tree, size_t depth)
{
    static const struct printed_row unknown = {.inherited = {FULL_FIGURE, FULL_FIGURE}};
    const function_id lost = ghc_lost_function(tree->builder->functions);
    if (!tree->path.count || tree->builder->function[vec_last(&tree->path)->node] != lost)
        open_row(tree, lost, &unknown);
    mark_path_incomplete(tree);
    const struct open_row bridge = *vec_last(&tree->path);
    while (tree->path.count < depth)
        vec_push(&tree->path, bridge);
}

static void find_parent(struct ghc_tree *tree, const struct ghc_row *row)
{
    tree->path.count = MIN(tree->path.count, row->depth);
    if (row->depth == UNKNOWN_DEPTH) {
        close_full_rows(tree, &row->printed);
        return;
    }
    if (row->depth <= tree->doubtful_depth) {
        tree->doubtful_depth = row->depth;
        close_full_rows(tree, &row->printed);
    }
    if (tree->path.count < row->depth)
        bridge_lost_rows(tree, row->depth);
}

void ghc_tree_add(struct ghc_tree *tree, const struct ghc_row *row)
{
    find_parent(tree, row);
    if (tree->path.count)
        spend_room(vec_last(&tree->path), &row->printed);
    const node_id node = open_row(tree, row->function, &row->printed);
    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        if (row->cost[metric])
            builder_add(tree->builder, node, metric, row->cost[metric]);
}

void ghc_tree_lose_rows(struct ghc_tree *tree)
{
    tree->doubtful_depth = SIZE_MAX;
    mark_path_incomplete(tree);
}
