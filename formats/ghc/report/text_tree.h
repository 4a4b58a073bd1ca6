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

/* Notes that rows may be missing at this point. */
void ghc_tree_lose_rows(struct ghc_tree *tree);

#endif
