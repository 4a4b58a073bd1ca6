/* The scheduler's events: which Haskell thread ran where, and why it stopped. */
#ifndef FORMATS_GHC_EVENTLOG_SCHEDULER_H
#define FORMATS_GHC_EVENTLOG_SCHEDULER_H

#include "document/runtime/runtime.h"
#include "formats/ghc/eventlog/stream.h"
#include "formats/scan/id_table.h"

struct scheduled_capability {
    struct thread_log log;
    struct activity running;
    bool is_running, has_run;
    uint32_t thread; /* while it is running */
    int64_t since;
};

/* Either is NO_TIME if the log does not say. */
struct thread_life {
    int64_t created, last_stop;
};

/* Set `runtime` in a zeroed scheduler. */
struct scheduler {
    struct runtime *runtime;
    VEC(struct scheduled_capability) capabilities;
    struct id_table threads;       /* from the runtime's numbers */
    VEC(struct thread_life) lives; /* by thread */
};

/* Takes an event that creates, runs, stops, wakes or labels a thread. */
void scheduler_read(struct scheduler *scheduler, struct event *event);

/* The thread that is running on a capability as far as its events have been read, or NO_ID. */
uint32_t scheduler_current_thread(const struct scheduler *scheduler, uint32_t capability);

/* Ends the run of a capability's thread where its events break off. */
void scheduler_break_off(struct scheduler *scheduler, uint32_t capability);

/* Sets runtime.program, once the collections are known. `has_exited` says that the log goes on to
 * the end of the process. */
void scheduler_find_program(struct scheduler *scheduler, bool is_threaded, bool has_exited);

/* Hands the threads' logs to the runtime, and when each capability ran to the tracks. */
void scheduler_finish(struct scheduler *scheduler, struct tracks *tracks);
void scheduler_free(struct scheduler *scheduler);

#endif
