/* The tree of a report, cut back to the top row of each subtree that prints nothing but 0.0. The
 * figures say nothing about the rows below such a one, so they need no bounds of their own.
 *
 *     node   row       inherited      pruned row   parent   end
 *     0      MAIN          100.0      0            -        3
 *     1       setup          0.0      1            0        2
 *     2        read          0.0
 *     3       solve        100.0      2            0        3
 *
 * That saves 100 ms and 20 MB for a million rows. */
#ifndef FORMATS_GHC_RECONCILE_PRUNED_H
#define FORMATS_GHC_RECONCILE_PRUNED_H

#include "formats/ghc/reconcile/figures.h"

struct pruned_row {
    node_id node;
    uint32_t parent, end; /* among the pruned rows; the first has NO_ID for a parent */
};

typedef VEC(struct pruned_row) pruned_tree;

/* In preorder. Rows that are marked as incomplete are all kept. To be freed with vec_free(). */
pruned_tree column_prune(const struct cost_column *column);

#endif
