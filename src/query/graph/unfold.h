/* A call graph's estimated tree, made whole for an export. */
#ifndef QUERY_GRAPH_UNFOLD_H
#define QUERY_GRAPH_UNFOLD_H

#include "base/error.h"
#include "model/profile.h"

/* The profile itself if it is a tree, and for a graph the whole of its estimated tree. */
struct profile *profile_as_tree(struct profile *profile, struct error *error);

#endif
