/* The samples that a call tree is the sum of, for an export. */
#ifndef QUERY_SAMPLES_GATHER_H
#define QUERY_SAMPLES_GATHER_H

#include "model/profile.h"

/* A copy of the samples of one side, as the selection and the filters have left them: on the tree's
 * own nodes, and in order of time if they have times. They always add up to the self cost of each
 * node, so a tree with no samples behind it gets one for each node that has a cost.
 *
 * `first_column` is 0, or that of a baseline. Without `with_lines`, no stack has frames. The result
 * is for recorded_free(). */
struct recorded samples_gather(const struct profile *profile, metric_id first_column,
                               bool with_lines);

#endif
