/* A cycle is unfolded from the member that a call enters, into a tree of its heaviest arcs that
 * has each member once. That keeps every self cost whole and every path finite. */
#ifndef QUERY_GRAPH_UNFOLDING_H
#define QUERY_GRAPH_UNFOLDING_H

#include "query/graph/flow.h"

struct unfolding {
    uint32_t count;
    vertex_id *vertex; /* each after its parent; the entry is first */
    uint32_t *first_child, *next_sibling;
    int64_t *below; /* for each place, one value per metric: what is spent at and below it */
};

struct unfolding unfolding_create(const struct profile *profile, const struct flow *flows,
                                  vertex_id entry);
void unfolding_free(struct unfolding *unfolding);

/* Each entry of a cycle needs an unfolding of its own, so a vast cycle is unfolded only from its
 * heaviest entries. Flags the vertices that are not, and is to be freed. */
bool *unfoldings_too_costly(const struct profile *profile, const struct flow *flows);

#endif
