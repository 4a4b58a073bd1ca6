#include "formats/heap/replay.h"

#include "base/threads.h"

/* How long the run is shows only at its end. Until then marks are made often enough for this many
 * even steps, which in a run of an hour takes under a thousand. */
enum { CENSUS_STEPS = 100 };

/* Kinds and stacks come in no order and outgrow the caches, so loops fetch them ahead. With each
 * kind in one cache line, ten million events are parsed and replayed in 190 ms, and not 300 ms. */
enum { CACHE_LINE_BYTES = 64, FETCHED_AHEAD = 24 };

enum { LARGE_CHANGE = INT32_MIN };

enum { PEAK, LEAKED, ALLOC, ALLOCATIONS, TEMPORARY, METRIC_TOTAL };

static const struct metrics metrics = {
    .at = {[PEAK] = {.name = "peak", .unit = "bytes"},
           [LEAKED] = {.name = "leaked", .unit = "bytes"},
           [ALLOC] = {.name = "alloc", .unit = "bytes"},
           [ALLOCATIONS] = {.name = "allocations", .unit = "count"},
           [TEMPORARY] = {.name = "temporary", .unit = "count"}},
    .count = METRIC_TOTAL};

void replay_add_kind(struct replay *replay, int64_t size, uint32_t stack)
{
    struct buffer *memory = &replay->kind_memory;
    const size_t used = replay->kind_count * sizeof(struct kind);
    const size_t old_offset = used ? (size_t)((char *)replay->kinds - memory->at) : 0;
    vec_reserve(memory, CACHE_LINE_BYTES + used + sizeof(struct kind));

    const size_t offset = (0 - (uintptr_t)memory->at) % CACHE_LINE_BYTES;
    if (offset != old_offset)
        memmove(memory->at + offset, memory->at + old_offset, used);

    replay->kinds = (void *)(memory->at + offset);
    replay->kinds[replay->kind_count++] = (struct kind){.size = size, .stack = stack};
}

/* Whether an event allocates or frees is too random to branch on, so the two share their sums.
 * Nor is there a branch on whether a kind has changed before. */
size_t replay_events(struct replay *replay, const struct heap_event *events, size_t count)
{
    struct kind *const kinds = replay->kinds;
    const size_t kind_count = replay->kind_count;
    int64_t bytes = replay->bytes, peak_bytes = replay->peak_bytes;
    uint64_t high = replay->high, just_allocated = replay->just_allocated;

    vec_reserve(&replay->changed, replay->changed.count + count);
    size_t changed_count = replay->changed.count;

    size_t i = 0;
    for (; i < count && events[i].kind < kind_count; i++) {
        struct kind *kind = &kinds[events[i].kind];
        const int64_t allocates = events[i].is_allocation, step = 2 * allocates - 1;
        if (kind->live + step < 0)
            break;
        if (step * kind->size > INT64_MAX - bytes) {
            replay->overflowed = true;
            break;
        }
        bytes += step * kind->size;

        replay->changed.at[changed_count] = events[i].kind;
        changed_count += !kind->has_changed;
        kind->has_changed = true;

        kind->live_at_peak += (kind->high != high) * (kind->live - kind->live_at_peak);
        kind->high = high;
        kind->live += step;
        kind->allocations += allocates;

        const uint64_t number = (uint64_t)events[i].kind + 1;
        kind->temporary += (just_allocated == number) > allocates;
        just_allocated = number * (uint64_t)allocates;

        high += bytes > peak_bytes;
        peak_bytes = MAX(peak_bytes, bytes);
    }

    replay->changed.count = changed_count;
    replay->bytes = bytes;
    replay->peak_bytes = peak_bytes;
    replay->high = high;
    replay->just_allocated = just_allocated;
    return i;
}

static void add_change(struct replay *replay, uint32_t stack, int64_t bytes)
{
    struct marked_change change = {stack, LARGE_CHANGE};
    if (bytes > LARGE_CHANGE && bytes <= INT32_MAX)
        change.bytes = (int32_t)bytes;
    else
        vec_push(&replay->large_changes, bytes);
    vec_push(&replay->changes, change);
}

static void add_mark(struct replay *replay)
{
    for (size_t i = 0; i < replay->changed.count; i++) {
        if (i + FETCHED_AHEAD < replay->changed.count)
            replay_expect(replay, replay->changed.at[i + FETCHED_AHEAD]);

        struct kind *kind = &replay->kinds[replay->changed.at[i]];
        const int64_t bytes = (kind->live - kind->live_at_mark) * kind->size;
        if (bytes)
            add_change(replay, kind->stack, bytes);
        kind->live_at_mark = kind->live;
        kind->has_changed = false;
    }

    replay->changed.count = 0;
    vec_push(&replay->marks, (struct mark){replay->time, replay->changes.count});
}

/* Events have no times, so a peak is put halfway between the readings of the clock around it. */
static void time_new_peak(struct replay *replay, int64_t now)
{
    if (replay->timed_high == replay->high)
        return;

    replay->timed_high = replay->high;
    replay->peak_time = replay->time + (now - replay->time) / 2;
    replay->marks_before_peak = replay->marks.count;
}

void replay_tick(struct replay *replay, int64_t time)
{
    if (time <= replay->time)
        return;

    time_new_peak(replay, time);
    replay->time = time;

    const int64_t last = replay->marks.count ? vec_last(&replay->marks)->time : 0;
    if (time - last >= time / CENSUS_STEPS)
        add_mark(replay);
}

static int64_t bytes_at_peak(const struct replay *replay, const struct kind *kind)
{
    return (kind->high == replay->high ? kind->live_at_peak : kind->live) * kind->size;
}

/* A row of metrics for each stack that allocates. Most only call others, and share a row of zeros.
 */
struct totals {
    uint32_t *row_of;
    VEC(int64_t) rows;
};

static int64_t *row_of(const struct totals *totals, uint32_t stack)
{
    return totals->rows.at + (size_t)totals->row_of[stack] * METRIC_TOTAL;
}

static struct totals add_up(struct replay *replay, size_t stack_count)
{
    struct totals totals = {.row_of = memory_zeroed(stack_count, sizeof *totals.row_of)};
    for (size_t id = 0; id < replay->kind_count; id++)
        totals.row_of[replay->kinds[id].stack] = 1;

    /* The rows are in the order in which they will be read. */
    uint32_t row_count = 1;
    for (size_t stack = 0; stack < stack_count; stack++)
        if (totals.row_of[stack])
            totals.row_of[stack] = row_count++;
    vec_extend(&totals.rows, (size_t)row_count * METRIC_TOTAL);

    for (size_t id = 0; id < replay->kind_count; id++) {
        const struct kind *kind = &replay->kinds[id];
        int64_t *row = row_of(&totals, kind->stack);
        row[PEAK] += bytes_at_peak(replay, kind);
        row[LEAKED] += kind->live * kind->size;
        row[ALLOCATIONS] += kind->allocations;
        row[TEMPORARY] += kind->temporary;

        int64_t allocated;
        if (__builtin_mul_overflow(kind->allocations, kind->size, &allocated) ||
            __builtin_add_overflow(row[ALLOC], allocated, &row[ALLOC]))
            replay->overflowed = true;
    }
    return totals;
}

struct stack_size {
    int64_t at_mark, recorded;
};

struct census_taker {
    const struct replay *replay;
    struct heap_recorder *recorder;
    struct stack_size *sizes;
    size_t added, large_added, compared; /* of the replay's changes */
};

static inline void record_size(struct census_taker *taker, uint32_t stack, int64_t size)
{
    int64_t *recorded = &taker->sizes[stack].recorded;
    if (size == *recorded)
        return;

    heap_recorder_change(taker->recorder, stack, size - *recorded);
    *recorded = size;
}

static void add_changes(struct census_taker *taker, size_t end)
{
    const struct marked_change *changes = taker->replay->changes.at;
    for (size_t i = taker->added; i < end; i++) {
        if (i + FETCHED_AHEAD < end)
            __builtin_prefetch(&taker->sizes[changes[i + FETCHED_AHEAD].stack]);

        int64_t bytes = changes[i].bytes;
        if (bytes == LARGE_CHANGE)
            bytes = taker->replay->large_changes.at[taker->large_added++];
        taker->sizes[changes[i].stack].at_mark += bytes;
    }
    taker->added = end;
}

static void record_changes(struct census_taker *taker)
{
    const struct marked_change *changes = taker->replay->changes.at;
    for (size_t i = taker->compared; i < taker->added; i++) {
        if (i + FETCHED_AHEAD < taker->added) {
            __builtin_prefetch(&taker->sizes[changes[i + FETCHED_AHEAD].stack]);
            heap_recorder_expect(taker->recorder, changes[i + FETCHED_AHEAD].stack);
        }
        record_size(taker, changes[i].stack, taker->sizes[changes[i].stack].at_mark);
    }
    taker->compared = taker->added;
}

/* One at the start, the peak and the end, and between them one for each step that has a mark. */
static void take_censuses(const struct replay *replay, struct heap_recorder *recorder,
                          const struct totals *totals)
{
    const size_t stack_count = recorder->heap->stacks.all.count;
    struct census_taker taker = {.replay = replay,
                                 .recorder = recorder,
                                 .sizes = memory_zeroed(stack_count, sizeof *taker.sizes)};
    heap_recorder_take_census(recorder, 0);

    const int64_t step = replay->time / CENSUS_STEPS + 1;
    int64_t last_step = 0;
    bool follows_peak = false;
    for (size_t i = 0; i < replay->marks.count; i++) {
        const struct mark *mark = &replay->marks.at[i];
        if (i == replay->marks_before_peak && replay->high > 0) {
            for (uint32_t stack = 0; stack < stack_count; stack++)
                record_size(&taker, stack, row_of(totals, stack)[PEAK]);
            heap_recorder_take_census(recorder, replay->peak_time);
            follows_peak = true;
        }

        add_changes(&taker, mark->change_count);
        if (mark->time / step == last_step && i + 1 < replay->marks.count)
            continue;

        /* The peak lies between two marks, so any stack may differ from it. */
        for (uint32_t stack = 0; follows_peak && stack < stack_count; stack++)
            record_size(&taker, stack, taker.sizes[stack].at_mark);
        record_changes(&taker);

        heap_recorder_take_census(recorder, mark->time);
        last_step = mark->time / step;
        follows_peak = false;
    }

    free(taker.sizes);
    heap_finish(recorder->heap);
}

static void free_kinds(struct replay *replay)
{
    vec_free(&replay->kind_memory);
    vec_free(&replay->changed);
    replay->kinds = NULL;
    replay->kind_count = 0;
}

/* The censuses and the profile are made side by side. Of what the profile reads, the censuses
 * change nothing. For 750,000 stacks the censuses take 120 ms, and the profile 170 ms. */
enum { CENSUS_JOB, PROFILE_JOB, JOB_COUNT };

struct ending {
    struct replay *replay;
    struct heap_recorder *recorder;
    const struct totals *totals;
    struct builder *builder;
    struct load *load;
};

static void run_job(void *context, size_t job)
{
    const struct ending *ending = context;
    if (job == CENSUS_JOB) {
        take_censuses(ending->replay, ending->recorder, ending->totals);
        vec_free(&ending->replay->changes);
    } else {
        heap_stacks_add_samples(&ending->recorder->heap->stacks, ending->totals->rows.at,
                                ending->totals->row_of, ending->builder);
        ending->load->document->profile = builder_finish(ending->builder, ending->load->error);
    }
}

static bool take_job(void *context, size_t job)
{
    (void)context;
    (void)job;
    return true;
}

bool replay_finish(struct replay *replay, struct heap_recorder *recorder, struct load *load)
{
    time_new_peak(replay, replay->time);
    if (replay->changed.count || !replay->marks.count ||
        vec_last(&replay->marks)->time < replay->time)
        add_mark(replay);

    struct totals totals = add_up(replay, recorder->heap->stacks.all.count);
    free_kinds(replay);

    struct builder builder;
    builder_start(&builder, load->functions, &metrics);
    builder_expect(&builder, recorder->heap->stacks.all.count);

    /* Between two censuses, the heap may hold both what goes and what comes. */
    if (replay->overflowed || replay->peak_bytes > INT64_MAX / 2) {
        builder_note_overflow(&builder);
        load->document->profile = builder_finish(&builder, load->error);
    } else {
        struct ending ending = {replay, recorder, &totals, &builder, load};
        if (!jobs_run(&(struct jobs){JOB_COUNT, &ending, run_job, take_job}))
            fail(load->error, "cancelled");
    }

    builder_discard(&builder);
    free(totals.row_of);
    vec_free(&totals.rows);
    return !load->error->message;
}

void replay_free(struct replay *replay)
{
    free_kinds(replay);
    vec_free(&replay->large_changes);
    vec_free(&replay->changes);
    vec_free(&replay->marks);
}
