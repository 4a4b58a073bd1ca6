/* Hiding some members of a cycle: each one's self cost and calls go to those who called it. */
#ifndef QUERY_GRAPH_HIDE_MEMBERS_H
#define QUERY_GRAPH_HIDE_MEMBERS_H

#include "base/error.h"
#include "model/profile.h"

/* Hiding a function joins each of its callers to each of its callees. This fails if there are too
 * many such pairs, since any quicker way would have to make up which calls which. */
bool graph_check_pairs(uint64_t pairs, struct error *error);

/* `hidden` has a flag for each vertex, and leaves at least one member of every cycle. */
struct profile *graph_hide_members(const struct profile *profile, const bool *hidden,
                                   struct error *error);

#endif
