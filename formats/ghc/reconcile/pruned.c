#include "formats/ghc/reconcile/pruned.h"

static bool says_nothing(const struct cost_column *column, node_id node)
{
    return column_self_figure(column, node) == 0 && column_inherited_figure(column, node) == 0 &&
           !column->figures->rows.at[node].incomplete;
}

/* The first row from `node` on that says something, or the number of rows. */
static node_id next_that_says(const struct cost_column *column, node_id node)
{
    const node_id count = builder_node_count(column->builder);
    while (node < count && says_nothing(column, node))
        node++;
    return node;
}

pruned_tree column_prune(const struct cost_column *column)
{
    pruned_tree rows = {0};
    uint32_t open = NO_ID; /* the deepest row whose end has not been reached */
    node_id telling = next_that_says(column, 0);

    for (node_id node = 0; node < builder_node_count(column->builder);) {
        open = (uint32_t)vec_push(&rows, (struct pruned_row){.node = node, .parent = open});

        if (telling < node)
            telling = next_that_says(column, node);
        node = telling < column->end[node] ? node + 1 : column->end[node];

        while (open != NO_ID && column->end[rows.at[open].node] == node) {
            rows.at[open].end = (uint32_t)rows.count;
            open = rows.at[open].parent;
        }
    }
    return rows;
}
