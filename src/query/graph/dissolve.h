/* Hiding some members of a cycle: each one's self cost and calls go to those who called it. */
#ifndef QUERY_GRAPH_DISSOLVE_H
#define QUERY_GRAPH_DISSOLVE_H

#include "base/error.h"
#include "model/profile.h"

/* `dissolved` has a flag for each vertex, and leaves at least one member of every cycle. */
struct profile *graph_dissolve(const struct profile *profile, const bool *dissolved,
                               struct error *error);

#endif
