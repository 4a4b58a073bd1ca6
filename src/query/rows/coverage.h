/* How much of a profile a set of functions accounts for. */
#ifndef QUERY_ROWS_COVERAGE_H
#define QUERY_ROWS_COVERAGE_H

#include "model/profile.h"

struct coverage {
    size_t functions;
    size_t nodes; /* 0 for a graph */
    int64_t cost; /* of the stacks that hold a match, each once */
};

struct coverage coverage_of(const struct profile *profile, const bool *matches,
                            size_t function_count, metric_id metric);

#endif
