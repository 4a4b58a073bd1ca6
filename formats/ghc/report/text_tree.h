/* Hangs the rows of a text report on one another by their indentation. */
#ifndef FORMATS_GHC_REPORT_TEXT_TREE_H
#define FORMATS_GHC_REPORT_TEXT_TREE_H

#include "formats/ghc/report/text_table.h"

struct open_row {
    node_id node;
    int32_t room[GHC_COSTS]; /* the most that further children can inherit, in 0.05% */
};

/* Set `builder`, and `figures` too unless the rows have exact costs. */
struct ghc_tree {
    struct builder *builder;
    struct figures *figures;
    VEC(struct open_row) path; /* by depth */
    size_t doubtful_depth;     /* down to here, a row's parent may be among the lost ones */
};

/* False for a second top row, which can only be one that has lost its left part. */
bool ghc_tree_fits(const struct ghc_tree *tree, const struct ghc_row *row);
/* Whether the row is indented too far to be a child of any row before it. */
bool ghc_tree_skips_level(const struct ghc_tree *tree, const struct ghc_row *row);
void ghc_tree_add(struct ghc_tree *tree, const struct ghc_row *row);
/* Notes that rows may be missing at this point. */
void ghc_tree_lose_rows(struct ghc_tree *tree);

#endif
