/* The figures of +RTS -s, for a whole run or the chosen parts of it. */
#ifndef QUERY_RUNTIME_FIGURES_H
#define QUERY_RUNTIME_FIGURES_H

#include "query/runtime/part.h"

/* Of the collections of one generation, or of one phase of the non-moving collector. One counts
 * where it starts, but only its time inside the chosen part is added. */
struct pause_figures {
    int64_t count, parallel_count;
    int64_t nanoseconds;
    int64_t longest, whole_nanoseconds; /* of those that count, including what lies outside */
};

/* A figure that the chosen part has no measurement of. */
enum { NOT_MEASURED = -1 };

struct run_figures {
    int64_t elapsed;
    int64_t start_up, mutator, exit; /* the parts of it, less their collections */
    int64_t allocated, copied;
    int64_t max_live, live_samples, max_slop, max_heap;
    int64_t copied_in_parallel, balanced;

    struct pause_figures collections;
    VEC(struct pause_figures) generations; /* empty if the log does not tell them apart */
    struct pause_figures phases[PHASE_KIND_COUNT];

    int64_t sparks[SPARK_FATE_COUNT];
    VEC(int64_t) running; /* as runtime.capabilities; empty without the scheduler's events */
};

struct run_figures run_figures_measure(const struct run_part *part);
void run_figures_free(struct run_figures *figures);

/* The time that all capabilities together ran Haskell threads. */
int64_t run_figures_running(const struct run_figures *figures);

/* What +RTS -s calls the number of sparks: also those that never got into the pool. */
int64_t run_figures_spark_count(const struct run_figures *figures);

#endif
