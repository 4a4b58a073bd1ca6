/* A call graph as one whole tree, for the formats that hold only stacks. */
#ifndef QUERY_GRAPH_UNFOLD_H
#define QUERY_GRAPH_UNFOLD_H

#include "base/error.h"
#include "model/profile.h"

/* The profile itself if it is a tree. For a graph, an estimated tree in which the nodes of each
 * function add up to exactly its self cost and its count. Time and size are linear in the graph. */
struct profile *profile_as_tree(struct profile *profile, struct error *error);

#endif
