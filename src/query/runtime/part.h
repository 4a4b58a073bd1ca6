/* A run of a Haskell program, and the part of it that is asked about. */
#ifndef QUERY_RUNTIME_PART_H
#define QUERY_RUNTIME_PART_H

#include "query/tables/kinds.h"

#define NEEDS_RUNTIME "events of GHC's runtime; +RTS -l logs them"

/* Everything is borrowed. */
struct run_part {
    const struct runtime *runtime;
    const struct tracks *tracks;
    const struct time_range *ranges; /* in order, and apart */
    size_t range_count;
    bool is_whole;
};

/* The document must have a runtime. */
struct run_part run_part_of(const struct table_request *request);

bool run_part_contains(const struct run_part *part, int64_t time);

/* How much of `range` lies in the part. */
int64_t run_part_overlap(const struct run_part *part, struct time_range range);

#endif
