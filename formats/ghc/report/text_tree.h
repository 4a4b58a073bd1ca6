/* Hangs the rows of a text report on one another by their indentation, and checks each against the
 * inherited cost that its caller has left.
 *
 *     row         self  inherited      path when "lex" is read    room
 *     MAIN         0.0      100.0      [0] MAIN                   40.0, for rows after "parse"
 *      parse      10.0       60.0      [1] parse                  50.0, of which "lex" takes all
 *       lex       50.0       50.0
 */
#ifndef FORMATS_GHC_REPORT_TEXT_TREE_H
#define FORMATS_GHC_REPORT_TEXT_TREE_H

#include "formats/ghc/report/text_table.h"

struct open_row {
    node_id node;
    bool is_lost;            /* it stands in for rows that the file lacks */
    int32_t room[GHC_COSTS]; /* the most that further children can inherit, in 0.05% */
};

/* Set `builder` and `functions`, and `figures` too unless the rows have exact costs. */
struct ghc_tree {
    struct builder *builder;
    struct functions *functions;
    struct figures *figures;
    VEC(struct open_row) path; /* by depth */
    size_t doubtful_depth;     /* down to here, a row's parent may be among the lost ones */
    size_t root_indentation;   /* where MAIN stands */
    bool is_excerpt;           /* the rows start somewhere below the root */
    size_t deepest;            /* the greatest indentation so far */
};

enum placement {
    PLACED,
    PLACED_AFTER_GAP, /* it is indented too far to be a child of any row before it */
    CONTRADICTS       /* the caller that its indentation gives cannot have inherited its cost */
};

/* False for a second top row, which can only be one that has lost its left part. */
bool ghc_tree_fits(const struct ghc_tree *tree, const struct ghc_row *row);

/* Where its caller is missing or impossible, the row goes under "(lost rows)". */
enum placement ghc_tree_add(struct ghc_tree *tree, const struct ghc_row *row);

/* An excerpt hangs from a stand-in for the root, as it may have several rows at the margin. */
static inline size_t ghc_tree_depth(const struct ghc_tree *tree, size_t indentation)
{
    return tree->is_excerpt ? indentation + 1 : indentation - tree->root_indentation;
}

/* ghc_tree_add() for a row whose figures are all 0.0, which any caller has room for. False, with
 * nothing done, unless its caller is plainly the open row one level up. A million rows load in 92
 * ms with this, and in 104 ms without. */
static inline bool ghc_tree_add_zeros(struct ghc_tree *tree, size_t indentation,
                                      function_id function, const uint32_t cost[GHC_METRICS])
{
    const size_t depth = ghc_tree_depth(tree, indentation);
    if (depth <= tree->doubtful_depth || depth > tree->path.count || depth >= tree->path.capacity)
        return false;

    const node_id parent = tree->path.at[depth - 1].node;
    const node_id node =
        builder_append_with_costs(tree->builder, parent, function, cost, GHC_METRICS);

    /* A figure of 0.0 stands for up to 0.05%. */
    tree->path.at[depth] = (struct open_row){.node = node, .room = {1, 1}};
    tree->path.count = depth + 1;
    tree->deepest = MAX(tree->deepest, indentation);
    if (tree->figures)
        vec_push(&tree->figures->rows, (struct printed_row){0});
    return true;
}

/* Notes that rows may be missing at this point. */
void ghc_tree_lose_rows(struct ghc_tree *tree);

#endif
