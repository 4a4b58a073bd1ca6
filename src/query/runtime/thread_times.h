/* How long Haskell threads ran, and how long they waited for what. */
#ifndef QUERY_RUNTIME_THREAD_TIMES_H
#define QUERY_RUNTIME_THREAD_TIMES_H

#include "query/runtime/part.h"

struct thread_times {
    int64_t nanoseconds[THREAD_STATE_COUNT]; /* by thread_change */
    int64_t stops[THREAD_STATE_COUNT]; /* how often it stopped running and went into each state */
};

/* The time in all states together. */
int64_t thread_times_life(const struct thread_times *times);

/* How often it blocked. A foreign call does not count. */
int64_t thread_times_waits(const struct thread_times *times);

/* One for each of runtime.threads, counting only the time in the part. To be freed.
 *
 * A thread is blocked from its stop until it is woken, and from then on ready until it runs. */
struct thread_times *thread_times_measure(const struct run_part *part);

#endif
