/* A cycle as a tree that has each member once: a spanning tree of its heaviest arcs, from the
 * member that a call enters. That keeps every self cost whole and every path finite.
 *
 *     eval --90--> apply --80--> call        position  0     1      2
 *      | ^                        |          vertex    eval  apply  call
 *      | +-----------70-----------+          parent    -     0      1
 *      +--------------5-----------^
 */
#ifndef QUERY_GRAPH_CYCLE_TREE_H
#define QUERY_GRAPH_CYCLE_TREE_H

#include "query/graph/flow.h"

/* The arrays are by position. A function that is in no cycle makes a tree of one. */
struct cycle_tree {
    uint32_t count;
    vertex_id *vertex;                             /* each after its parent; the entry is first */
    uint32_t *parent, *first_child, *next_sibling; /* NO_ID for none */
};

struct cycle_tree cycle_tree_create(const struct profile *profile, vertex_id entry);
void cycle_tree_free(struct cycle_tree *tree);

/* For each position, one value per metric: the flow at and below it. To be freed. */
int64_t *cycle_tree_totals(const struct cycle_tree *tree, const struct profile *profile,
                           const struct flow *flows);

/* Each entry of a cycle needs a tree of its own, so a vast cycle gets trees only for its heaviest
 * entries. Flags the vertices that get none, and is to be freed. */
bool *cycle_entries_over_budget(const struct profile *profile, const struct flow *flows);

#endif
