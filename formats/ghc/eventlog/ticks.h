/* The time profile in an eventlog: at each tick, the stack of every capability. */
#ifndef FORMATS_GHC_EVENTLOG_TICKS_H
#define FORMATS_GHC_EVENTLOG_TICKS_H

#include "document/runtime/runtime.h"
#include "formats/ghc/eventlog/stacks.h"
#include "formats/ghc/eventlog/stream.h"
#include "formats/ghc/eventlog/tick_meter.h"
#include "model/builder.h"

/* The last sample's stack, below MAIN and outermost first. */
struct last_stack {
    size_t depth;
    uint32_t id[LOGGED_DEPTH_LIMIT];
    node_id node[LOGGED_DEPTH_LIMIT];
};

struct ticks {
    struct builder builder;
    bool requested; /* the log says that the run had -p, and how long a tick is */
    struct tick_meter meter;
    struct last_stack last;

    /* Until the finish, a sample's only label is its capability. */
    struct id_table sets; /* by capability */
    id_vec capabilities;  /* by set */
    size_t capability_count;
};

void ticks_start(struct ticks *ticks, struct functions *functions);

/* Take EVENT_TIME_PROFILE and EVENT_TIME_SAMPLE. */
void ticks_read_interval(struct ticks *ticks, struct bytes *payload, struct document *document);
void ticks_read_sample(struct ticks *ticks, struct event *event, struct cost_centres *centres);

/* For when an id may have come to mean another cost centre. */
static inline void ticks_forget_ids(struct ticks *ticks)
{
    ticks->last.depth = 0;
}

static inline bool ticks_are_empty(const struct ticks *ticks)
{
    return builder_node_count(&ticks->builder) == 0;
}

/* Gives each sample the thread that was running, and the document its profile. */
bool ticks_finish(struct ticks *ticks, const struct runtime *runtime, struct load *load);
void ticks_free(struct ticks *ticks);

#endif
