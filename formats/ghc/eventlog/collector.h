/* The garbage collector's events, and the counts of sparks that come with them. */
#ifndef FORMATS_GHC_EVENTLOG_COLLECTOR_H
#define FORMATS_GHC_EVENTLOG_COLLECTOR_H

#include "document/runtime/runtime.h"
#include "formats/ghc/eventlog/stream.h"

/* Every capability that takes part logs the start and the end of a collection. Only the one that
 * leads it logs its statistics, just before the end or just after. */
struct collecting_capability {
    struct activity collecting;
    struct collection latest;
    bool has_started, has_ended, leads; /* all of `latest` */
    bool has_requested;                 /* the next collection */

    /* Its running totals as it last logged them. */
    bool has_allocated, has_sparks;
    int64_t allocated;
    int64_t sparks[SPARK_FATE_COUNT];

    struct counter_point first_allocated;
    struct spark_report first_sparks;
};

/* Set `runtime` and `logs_statistics` in a zeroed collector. */
struct collector {
    struct runtime *runtime;
    bool logs_statistics; /* GHC does from 7.6 on */
    bool has_requests;
    VEC(struct collection) unrequested; /* in a log without statistics, before any request */
    VEC(struct collecting_capability) capabilities;

    struct counter heap_size, live;
    struct counter allocated; /* until the finish, each point has only what it adds */
    int64_t last_allocation_time, last_collection_end;

    size_t open_mark; /* 1 more than the index of the mark phase that may yet go on, or 0 */
    bool in_phase[PHASE_KIND_COUNT];
    int64_t phase_start[PHASE_KIND_COUNT];
};

/* Passes over events that are not the collector's. */
void collector_read(struct collector *collector, struct event *event);

/* Forgets the collection that is under way where a capability's events break off. */
void collector_break_off(struct collector *collector, uint32_t capability);

/* The runtime logs its allocation once more when it exits, at the moment that +RTS -s takes for
 * the end of the run. NO_TIME if the log lacks that event. */
int64_t collector_exit_time(const struct collector *collector);

/* Completes the runtime's collections, and gives the tracks the collector's part. */
void collector_finish(struct collector *collector, struct tracks *tracks);
void collector_free(struct collector *collector);

#endif
