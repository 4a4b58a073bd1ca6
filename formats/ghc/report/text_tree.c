#include "formats/ghc/report/text_tree.h"

bool ghc_tree_fits(const struct ghc_tree *tree, const struct ghc_row *row)
{
    return !tree->path.count || tree->is_excerpt || row->depth > tree->root_indentation;
}

/* The least that a figure can stand for, in 0.05%. */
static int32_t least_of(figure share)
{
    return share ? 2 * share - 1 : 0;
}

static int32_t room_in(const struct printed_row *row, metric_id metric)
{
    const int32_t most_inherited = 2 * row->inherited[metric] + 1;
    return most_inherited - least_of(row->self[metric]);
}

static bool has_room(const struct open_row *parent, const struct printed_row *child)
{
    return least_of(child->inherited[GHC_TIME]) <= parent->room[GHC_TIME] &&
           least_of(child->inherited[GHC_ALLOC]) <= parent->room[GHC_ALLOC];
}

static inline void spend_room(struct open_row *parent, const struct printed_row *child)
{
    for (metric_id metric = 0; metric < GHC_COSTS; metric++) {
        const int32_t left = parent->room[metric] - least_of(child->inherited[metric]);
        parent->room[metric] = MAX(left, 0);
    }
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
    const struct open_row row = {
        .node = node,
        .room = {MAX(room_in(printed, GHC_TIME), 0), MAX(room_in(printed, GHC_ALLOC), 0)}};

    vec_push(&tree->path, row);
    if (tree->figures)
        vec_push(&tree->figures->rows, *printed);
    return node;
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
    if (!tree->path.count || !vec_last(&tree->path)->is_lost) {
        open_row(tree, ghc_lost_function(tree->functions), &unknown);
        vec_last(&tree->path)->is_lost = true;
    }
    mark_path_incomplete(tree);

    const struct open_row bridge = *vec_last(&tree->path);
    while (tree->path.count < depth)
        vec_push(&tree->path, bridge);
}

/* A cost that the run had none of prints as 0.0 throughout. */
static bool inherits_everything(const struct printed_row *row)
{
    const figure time = row->inherited[GHC_TIME], alloc = row->inherited[GHC_ALLOC];
    return (time == FULL_FIGURE || time == 0) && (alloc == FULL_FIGURE || alloc == 0);
}

/* GHC's root is MAIN, but an export's may be any function. */
static void judge_first_row(struct ghc_tree *tree, const struct ghc_row *row)
{
    if (row->depth == UNKNOWN_DEPTH)
        return;

    if (text_is(function_at(tree->functions, row->function)->symbol, "MAIN.MAIN"))
        tree->root_indentation = row->depth;
    else
        tree->is_excerpt =
            row->depth > 0 || row->lacks_heading || !inherits_everything(&row->printed);
}

/* Leaves the parent at the end of the path. */
static enum placement find_parent(struct ghc_tree *tree, const struct ghc_row *row)
{
    if (row->depth == UNKNOWN_DEPTH) {
        close_full_rows(tree, &row->printed);
        return PLACED;
    }

    const size_t depth = ghc_tree_depth(tree, row->depth);
    enum placement placement = PLACED;
    if (depth > tree->path.count) {
        placement = PLACED_AFTER_GAP;
        ghc_tree_lose_rows(tree);
    }
    tree->path.count = MIN(tree->path.count, depth);
    tree->deepest = MAX(tree->deepest, row->depth);

    if (depth <= tree->doubtful_depth) {
        tree->doubtful_depth = depth;
        close_full_rows(tree, &row->printed);
    }
    if (tree->path.count && !has_room(vec_last(&tree->path), &row->printed)) {
        placement = CONTRADICTS;
        tree->doubtful_depth = depth;
        close_full_rows(tree, &row->printed);
    }

    if (tree->path.count < depth)
        bridge_lost_rows(tree, depth);
    return placement;
}

enum placement ghc_tree_add(struct ghc_tree *tree, const struct ghc_row *row)
{
    if (!tree->path.count)
        judge_first_row(tree, row);

    const enum placement placement = find_parent(tree, row);
    if (tree->path.count)
        spend_room(vec_last(&tree->path), &row->printed);

    const node_id node = open_row(tree, row->function, &row->printed);
    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        if (row->cost[metric])
            builder_add(tree->builder, node, metric, row->cost[metric]);
    return placement;
}

void ghc_tree_lose_rows(struct ghc_tree *tree)
{
    tree->doubtful_depth = SIZE_MAX;
    mark_path_incomplete(tree);
}
