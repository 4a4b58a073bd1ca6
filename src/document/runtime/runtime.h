/* What GHC's runtime did in one run, as its eventlog tells: collections, sparks and threads. What
 * any format can have, such as spans and the heap's size over time, is in the tracks instead.
 *
 *     0         program.start                 program.end         run.end
 *     | start-up |  the program, with its collections  | exit, with one more |
 *
 * All times are nanoseconds on the log's clock. */
#ifndef DOCUMENT_RUNTIME_RUNTIME_H
#define DOCUMENT_RUNTIME_RUNTIME_H

#include "document/runtime/thread_log.h"
#include "model/tracks.h"

/* The counters that a log's tracks have, if it has the collector's events. */
#define COUNTER_HEAP_SIZE "heap size"
#define COUNTER_LIVE "live bytes"
#define COUNTER_ALLOCATED "allocation"

/* For a log that has no costs by function. */
#define HOW_TO_GET_A_PROFILE \
    "+RTS -l -hT gives a heap profile, and with a -prof build -l -p gives time"

/* Logs from before GHC 7.6 do not say which generation was collected. */
enum { UNKNOWN_GENERATION = -1 };

/* One collection, during which the program is stopped. */
struct collection {
    struct time_range range; /* on the capability that led it */
    int64_t copied, slop;    /* bytes */
    int64_t balanced;        /* of the bytes copied in parallel, those that were shared evenly */
    int64_t live;            /* bytes, after a major collection; otherwise 0 */
    int32_t generation;
    uint32_t threads; /* that did the work */
};

/* The non-moving collector marks and sweeps beside the program, and stops it only to sync. A cycle
 * is all three. */
enum phase_kind { PHASE_SYNC, PHASE_CYCLE, PHASE_MARK, PHASE_SWEEP, PHASE_KIND_COUNT };

extern const char *const phase_names[PHASE_KIND_COUNT];

struct phase {
    struct time_range range;
    enum phase_kind kind;
};

/* In the order of the event's fields. */
enum spark_fate {
    SPARKS_CREATED,
    SPARKS_DUD,
    SPARKS_OVERFLOWED,
    SPARKS_CONVERTED,
    SPARKS_COLLECTED,
    SPARKS_FIZZLED,
    SPARK_FATE_COUNT
};

/* What one capability has counted since it last reported. */
struct spark_report {
    int64_t time;
    int64_t counts[SPARK_FATE_COUNT];
};

struct haskell_thread {
    uint32_t number; /* the runtime's own */
    uint32_t label;  /* in runtime.thread_labels, or NO_ID; the last, if it had several */
};

struct runtime {
    struct time_range run;
    struct time_range program; /* the same as `run` where the log does not tell */
    bool has_start_up;         /* the log began with its program, and was not restarted or forked */

    /* The classes of events that were logged. */
    bool has_collector, has_scheduler, has_sparks;

    id_vec capabilities; /* their numbers, in order */
    int32_t oldest_generation;
    bool has_balance; /* its GHC logs collection.balanced */

    VEC(struct collection) collections; /* by start */
    int64_t collecting;                 /* their time in all */
    VEC(struct phase) phases;           /* by start */
    VEC(struct spark_report) sparks;

    VEC(struct haskell_thread) threads;
    struct interner thread_labels;
    VEC(struct thread_log) thread_logs; /* by the number of the capability */
};

/* Its label, or "thread 12". */
void runtime_add_thread_name(struct buffer *name, const struct runtime *runtime, uint32_t thread);

/* Harmless on NULL. */
void runtime_free(struct runtime *runtime);

#endif
