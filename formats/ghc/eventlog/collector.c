#include "formats/ghc/eventlog/collector.h"

#include "base/arithmetic.h"
#include "formats/ghc/eventlog/capabilities.h"

enum { CAPABILITY_SET_BYTES = 4 };

static void keep_latest(struct collector *collector, struct collecting_capability *capability)
{
    if (capability->has_ended && capability->leads)
        vec_push(&collector->runtime->collections, capability->latest);
    else if (capability->has_ended && !collector->logs_statistics && !collector->has_requests)
        vec_push(&collector->unrequested, capability->latest);

    capability->has_started = capability->has_ended = capability->leads = false;
}

static void start_collection(struct collector *collector, struct collecting_capability *capability,
                             const struct event *event)
{
    keep_latest(collector, capability);
    capability->has_started = true;
    capability->latest =
        (struct collection){.range.start = event->nanoseconds, .generation = UNKNOWN_GENERATION};

    /* Without statistics, the leader is known by its request. */
    capability->leads = capability->has_requested && !collector->logs_statistics;
    capability->has_requested = false;
}

static void end_collection(struct collecting_capability *capability, int64_t time)
{
    if (!capability->has_started || capability->has_ended)
        return;

    struct time_range *range = &capability->latest.range;
    range->end = MAX(time, range->start);
    activity_add(&capability->collecting, *range);
    capability->has_ended = true;
}

static void read_statistics(struct runtime *runtime, struct collecting_capability *capability,
                            struct bytes *payload)
{
    struct collection collection = {.range = capability->latest.range};
    bytes_take(payload, CAPABILITY_SET_BYTES);
    collection.generation = (int32_t)bytes_big_endian(payload, 2);
    collection.copied = event_take_amount(payload);
    collection.slop = event_take_amount(payload);
    bytes_take(payload, 8); /* fragmentation */
    collection.threads = (uint32_t)bytes_big_endian(payload, 4);
    bytes_take(payload, 8 + 8); /* copied by the busiest thread, and by all of them */
    if (bytes_left(payload)) {
        collection.balanced = event_take_amount(payload);
        runtime->has_balance = true;
    }
    if (payload->failed || !capability->has_started)
        return;

    capability->latest = collection;
    capability->leads = true;
    runtime->oldest_generation = MAX(runtime->oldest_generation, collection.generation);
}

static void read_allocated(struct collector *collector, struct collecting_capability *capability,
                           struct event *event)
{
    bytes_take(&event->payload, CAPABILITY_SET_BYTES);
    const int64_t total = event_take_amount(&event->payload);
    if (event->payload.failed)
        return;

    const struct counter_point gain = {event->nanoseconds, total - capability->allocated};
    if (!capability->has_allocated)
        capability->first_allocated = gain;
    else if (gain.value > 0)
        vec_push(&collector->allocated.points, gain);

    capability->allocated = MAX(capability->allocated, total);
    capability->has_allocated = true;
    collector->last_allocation_time = MAX(collector->last_allocation_time, event->nanoseconds);
}

static void read_sparks(struct collector *collector, struct collecting_capability *capability,
                        struct event *event)
{
    int64_t totals[SPARK_FATE_COUNT];
    for (size_t fate = 0; fate < SPARK_FATE_COUNT; fate++)
        totals[fate] = event_take_amount(&event->payload);
    if (event->payload.failed)
        return;

    struct spark_report report = {.time = event->nanoseconds};
    bool has_news = false;
    for (size_t fate = 0; fate < SPARK_FATE_COUNT; fate++) {
        report.counts[fate] = MAX(totals[fate] - capability->sparks[fate], 0);
        capability->sparks[fate] += report.counts[fate];
        has_news |= report.counts[fate] > 0;
    }

    if (!capability->has_sparks)
        capability->first_sparks = report;
    else if (has_news)
        vec_push(&collector->runtime->sparks, report);
    capability->has_sparks = collector->runtime->has_sparks = true;
}

static void read_size(struct counter *counter, struct event *event)
{
    bytes_take(&event->payload, CAPABILITY_SET_BYTES);
    const int64_t bytes = event_take_amount(&event->payload);
    if (!event->payload.failed)
        vec_push(&counter->points, (struct counter_point){event->nanoseconds, bytes});
}

static void read_live(struct collector *collector, struct event *event)
{
    read_size(&collector->live, event);
    if (!event->payload.failed && event->capability < collector->capabilities.count)
        collector->capabilities.at[event->capability].latest.live =
            vec_last(&collector->live.points)->value;
}

/* The heap's size is logged after a collection has given memory back. This event, which GHC has
 * from 9.2 on, tells what it was before. */
static void read_memory_returned(struct collector *collector, struct event *event)
{
    enum { MEGABLOCK_BYTES = 1 << 20 };
    bytes_take(&event->payload, CAPABILITY_SET_BYTES);
    const int64_t held = (int64_t)bytes_big_endian(&event->payload, 4);
    bytes_take(&event->payload, 4); /* needed */
    const uint64_t returned = bytes_big_endian(&event->payload, 4);

    if (returned > 0)
        vec_push(&collector->heap_size.points,
                 (struct counter_point){event->nanoseconds, held * MEGABLOCK_BYTES});
}

static void read_settings(struct runtime *runtime, struct bytes *payload)
{
    bytes_take(payload, CAPABILITY_SET_BYTES);
    const int32_t generations = (int32_t)bytes_big_endian(payload, 2);
    runtime->oldest_generation = MAX(runtime->oldest_generation, generations - 1);
    runtime->has_collector = true;
}

/* The runtime logs each start and each end of a sync twice. */
static void start_phase(struct collector *collector, enum phase_kind kind, int64_t time)
{
    if (!collector->in_phase[kind])
        collector->phase_start[kind] = time;
    collector->in_phase[kind] = true;
}

static void end_phase(struct collector *collector, enum phase_kind kind, int64_t time)
{
    if (!collector->in_phase[kind])
        return;

    const int64_t start = collector->phase_start[kind];
    vec_push(&collector->runtime->phases, (struct phase){{start, MAX(start, time)}, kind});
    collector->in_phase[kind] = false;
    collector->open_mark = kind == PHASE_MARK ? collector->runtime->phases.count : 0;
}

/* Marking is logged in several rounds. Those before a sync make one phase, and those inside it
 * belong to the sync. */
static void end_mark(struct collector *collector, int64_t time)
{
    if (collector->in_phase[PHASE_SYNC])
        return;

    if (collector->open_mark) {
        struct time_range *range = &collector->runtime->phases.at[collector->open_mark - 1].range;
        range->end = MAX(range->end, time);
    } else {
        end_phase(collector, PHASE_MARK, time);
    }
}

static void read_phase(struct collector *collector, const struct event *event)
{
    const int64_t time = event->nanoseconds;
    switch (event->type) {
    case EVENT_MARK_START:
        start_phase(collector, PHASE_CYCLE, time);
        if (!collector->in_phase[PHASE_SYNC] && !collector->open_mark)
            start_phase(collector, PHASE_MARK, time);
        break;
    case EVENT_MARK_END:
        end_mark(collector, time);
        break;
    case EVENT_SYNC_START:
        start_phase(collector, PHASE_SYNC, time);
        break;
    case EVENT_SYNC_END:
        end_phase(collector, PHASE_SYNC, time);
        break;
    case EVENT_SWEEP_START:
        start_phase(collector, PHASE_SWEEP, time);
        break;
    case EVENT_SWEEP_END:
        end_phase(collector, PHASE_SWEEP, time);
        end_phase(collector, PHASE_CYCLE, time);
        break;
    default:
        break;
    }
}

static void read_on_capability(struct collector *collector, struct event *event)
{
    if (event->capability == NO_CAPABILITY) {
        bytes_fail(&event->payload);
        return;
    }
    vec_extend(&collector->capabilities, (size_t)event->capability + 1);
    struct collecting_capability *capability = &collector->capabilities.at[event->capability];

    switch (event->type) {
    case EVENT_GC_START:
        start_collection(collector, capability, event);
        break;
    case EVENT_GC_END:
        end_collection(capability, event->nanoseconds);
        collector->last_collection_end = MAX(collector->last_collection_end, event->nanoseconds);
        break;
    case EVENT_GC_STATISTICS:
        read_statistics(collector->runtime, capability, &event->payload);
        break;
    case EVENT_HEAP_ALLOCATED:
        read_allocated(collector, capability, event);
        break;
    case EVENT_SPARK_COUNTERS:
        read_sparks(collector, capability, event);
        break;
    default:
        capability->has_requested = collector->has_requests = true;
        break;
    }
}

void collector_read(struct collector *collector, struct event *event)
{
    switch (event->type) {
    case EVENT_GC_START:
    case EVENT_GC_END:
    case EVENT_GC_STATISTICS:
    case EVENT_HEAP_ALLOCATED:
    case EVENT_SPARK_COUNTERS:
    case EVENT_REQUEST_SEQUENTIAL_GC:
    case EVENT_REQUEST_PARALLEL_GC:
        read_on_capability(collector, event);
        break;
    case EVENT_HEAP_SIZE:
        read_size(&collector->heap_size, event);
        break;
    case EVENT_HEAP_LIVE:
        read_live(collector, event);
        break;
    case EVENT_MEMORY_RETURNED:
        read_memory_returned(collector, event);
        break;
    case EVENT_HEAP_SETTINGS:
        read_settings(collector->runtime, &event->payload);
        break;
    default:
        read_phase(collector, event);
        break;
    }
}

void collector_break_off(struct collector *collector, uint32_t capability)
{
    if (capability < collector->capabilities.count)
        keep_latest(collector, &collector->capabilities.at[capability]);
}

int64_t collector_exit_time(const struct collector *collector)
{
    const bool is_logged = collector->last_allocation_time > collector->last_collection_end;
    return is_logged ? collector->last_allocation_time : NO_TIME;
}

/* The collections and the phases both begin with their range. */
static int by_start(const void *left, const void *right)
{
    const struct time_range *a = left;
    const struct time_range *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Each capability counts its own allocation, so the run's is their sum in order of time. */
static void add_up_allocation(struct counter *counter)
{
    counter_sort(counter);
    struct counter_point *points = counter->points.at;
    for (size_t i = 1; i < counter->points.count; i++)
        points[i].value = saturating_add(points[i].value, points[i - 1].value);
}

static void add_counter(struct tracks *tracks, const char *name, bool is_cumulative,
                        struct counter *gathered)
{
    if (gathered->points.count == 0)
        return;

    const size_t index = tracks_add_counter(tracks, name, "bytes", is_cumulative);
    tracks->counters.at[index].points = gathered->points;
    *gathered = (struct counter){0};
}

static void add_phase_activity(struct tracks *tracks, const struct runtime *runtime)
{
    const struct label owner = {TEXT("collector"), TEXT("non-moving")};
    const size_t index = tracks_add_activity(tracks, owner, ACTIVITY_COLLECTING);
    for (size_t i = 0; i < runtime->phases.count; i++)
        activity_add(&tracks->activities.at[index], runtime->phases.at[i].range);
}

/* In a log that began late, a capability's first totals include all that came before the log. Only
 * at the end is it sure whether the log began with its program. */
static void keep_first_totals(struct collector *collector,
                              const struct collecting_capability *capability)
{
    if (!collector->runtime->has_start_up)
        return;

    if (capability->has_allocated)
        vec_push(&collector->allocated.points, capability->first_allocated);
    if (capability->has_sparks)
        vec_push(&collector->runtime->sparks, capability->first_sparks);
}

static void finish_collections(struct collector *collector)
{
    struct runtime *runtime = collector->runtime;

    /* A runtime that is not threaded has one capability, which makes no requests. */
    for (size_t i = 0; !collector->has_requests && i < collector->unrequested.count; i++)
        vec_push(&runtime->collections, collector->unrequested.at[i]);
    if (runtime->collections.count == 0)
        return;

    runtime->has_collector = true;
    qsort(runtime->collections.at, runtime->collections.count, sizeof(struct collection), by_start);
    for (size_t i = 0; i < runtime->collections.count; i++) {
        const struct time_range range = runtime->collections.at[i].range;
        runtime->collecting = saturating_add(runtime->collecting, range.end - range.start);
    }
}

void collector_finish(struct collector *collector, struct tracks *tracks)
{
    struct runtime *runtime = collector->runtime;
    for (size_t i = 0; i < collector->capabilities.count; i++) {
        keep_latest(collector, &collector->capabilities.at[i]);
        keep_first_totals(collector, &collector->capabilities.at[i]);
    }
    finish_collections(collector);

    for (size_t i = 0; runtime->has_collector && i < runtime->capabilities.count; i++) {
        const uint32_t number = runtime->capabilities.at[i];
        vec_extend(&collector->capabilities, (size_t)number + 1);
        capability_add_activity(tracks, number, ACTIVITY_COLLECTING,
                                &collector->capabilities.at[number].collecting);
    }

    if (runtime->phases.count) {
        /* The program's exit ends a cycle after its mark. */
        end_phase(collector, PHASE_CYCLE, vec_last(&runtime->phases)->range.end);
        qsort(runtime->phases.at, runtime->phases.count, sizeof(struct phase), by_start);
        add_phase_activity(tracks, runtime);
    }

    add_up_allocation(&collector->allocated);
    add_counter(tracks, COUNTER_HEAP_SIZE, false, &collector->heap_size);
    add_counter(tracks, COUNTER_LIVE, false, &collector->live);
    add_counter(tracks, COUNTER_ALLOCATED, true, &collector->allocated);
}

void collector_free(struct collector *collector)
{
    for (size_t i = 0; i < collector->capabilities.count; i++)
        vec_free(&collector->capabilities.at[i].collecting.intervals);
    vec_free(&collector->capabilities);
    vec_free(&collector->unrequested);
    vec_free(&collector->heap_size.points);
    vec_free(&collector->live.points);
    vec_free(&collector->allocated.points);
}
