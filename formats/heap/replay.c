#include "formats/heap/replay.h"

/* How long the run is shows only at its end. Until then marks are made often enough for this many
 * even steps, which in a run of an hour takes under a thousand. */
enum { CENSUS_STEPS = 100 };

enum { PEAK, LEAKED, ALLOC, ALLOCATIONS, TEMPORARY, METRIC_TOTAL };

static const struct metrics metrics = {
    .at = {[PEAK] = {.name = "peak", .unit = "bytes"},
           [LEAKED] = {.name = "leaked", .unit = "bytes"},
           [ALLOC] = {.name = "alloc", .unit = "bytes"},
           [ALLOCATIONS] = {.name = "allocations", .unit = "count"},
           [TEMPORARY] = {.name = "temporary", .unit = "count"}},
    .count = METRIC_TOTAL};

/* Before a kind's first change since the latest high, or since the last mark. */
static void note_change(struct replay *replay, uint32_t id, uint64_t high)
{
    struct kind *kind = &replay->kinds.at[id];
    if (kind->high != high)
        kind->live_at_peak = kind->live;
    if (!kind->has_changed)
        vec_push(&replay->changed, id);

    kind->high = high;
    kind->has_changed = true;
}

/* Whether an event allocates or frees is too random to branch on, so the two share their sums. */
size_t replay_events(struct replay *replay, const struct heap_event *events, size_t count)
{
    enum { FETCHED_AHEAD = 12 };
    struct kind *const kinds = replay->kinds.at;
    const size_t kind_count = replay->kinds.count;
    int64_t bytes = replay->bytes, peak_bytes = replay->peak_bytes;
    uint64_t high = replay->high, just_allocated = replay->just_allocated;

    size_t i = 0;
    for (; i < count && events[i].kind < kind_count; i++) {
        if (i + FETCHED_AHEAD < count && events[i + FETCHED_AHEAD].kind < kind_count) {
            __builtin_prefetch(&kinds[events[i + FETCHED_AHEAD].kind].size);
            __builtin_prefetch(&kinds[events[i + FETCHED_AHEAD].kind].has_changed);
        }

        struct kind *kind = &kinds[events[i].kind];
        const int64_t allocates = events[i].is_allocation, step = 2 * allocates - 1;
        if (kind->live + step < 0)
            break;
        if (step * kind->size > INT64_MAX - bytes) {
            replay->overflowed = true;
            break;
        }
        bytes += step * kind->size;

        if (kind->high != high || !kind->has_changed)
            note_change(replay, events[i].kind, high);
        kind->live += step;
        kind->allocations += allocates;

        const uint64_t number = (uint64_t)events[i].kind + 1;
        kind->temporary += (just_allocated == number) > allocates;
        just_allocated = number * (uint64_t)allocates;

        high += bytes > peak_bytes;
        peak_bytes = MAX(peak_bytes, bytes);
    }

    replay->bytes = bytes;
    replay->peak_bytes = peak_bytes;
    replay->high = high;
    replay->just_allocated = just_allocated;
    return i;
}

static void add_mark(struct replay *replay)
{
    for (size_t i = 0; i < replay->changed.count; i++) {
        struct kind *kind = &replay->kinds.at[replay->changed.at[i]];
        const int64_t bytes = (kind->live - kind->live_at_mark) * kind->size;
        if (bytes)
            vec_push(&replay->changes, (struct heap_change){kind->stack, bytes});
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
    uint32_t row_count = 1;
    for (size_t id = 0; id < replay->kinds.count; id++)
        if (totals.row_of[replay->kinds.at[id].stack] == 0)
            totals.row_of[replay->kinds.at[id].stack] = row_count++;
    vec_extend(&totals.rows, (size_t)row_count * METRIC_TOTAL);

    for (size_t id = 0; id < replay->kinds.count; id++) {
        const struct kind *kind = &replay->kinds.at[id];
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

static void record_size(struct heap_recorder *recorder, int64_t *recorded, uint32_t stack,
                        int64_t size)
{
    if (size == recorded[stack])
        return;

    heap_recorder_change(recorder, stack, size - recorded[stack]);
    recorded[stack] = size;
}

/* One at the start, the peak and the end, and between them one for each step that has a mark. */
static void take_censuses(const struct replay *replay, struct heap_recorder *recorder,
                          const struct totals *totals)
{
    const size_t stack_count = recorder->heap->stacks.all.count;
    const struct heap_change *changes = replay->changes.at;
    int64_t *sizes = memory_zeroed(stack_count, sizeof *sizes);
    int64_t *recorded = memory_zeroed(stack_count, sizeof *recorded);
    heap_recorder_take_census(recorder, 0);

    const int64_t step = replay->time / CENSUS_STEPS + 1;
    int64_t last_step = 0;
    size_t added = 0, compared = 0;
    bool follows_peak = false;
    for (size_t i = 0; i < replay->marks.count; i++) {
        const struct mark *mark = &replay->marks.at[i];
        if (i == replay->marks_before_peak && replay->high > 0) {
            for (uint32_t stack = 0; stack < stack_count; stack++)
                record_size(recorder, recorded, stack, row_of(totals, stack)[PEAK]);
            heap_recorder_take_census(recorder, replay->peak_time);
            follows_peak = true;
        }

        for (; added < mark->change_count; added++)
            sizes[changes[added].stack] += changes[added].bytes;
        if (mark->time / step == last_step && i + 1 < replay->marks.count)
            continue;

        /* The peak lies between two marks, so any stack may differ from it. */
        for (uint32_t stack = 0; follows_peak && stack < stack_count; stack++)
            record_size(recorder, recorded, stack, sizes[stack]);
        for (; compared < added; compared++)
            record_size(recorder, recorded, changes[compared].stack,
                        sizes[changes[compared].stack]);

        heap_recorder_take_census(recorder, mark->time);
        last_step = mark->time / step;
        follows_peak = false;
    }

    free(sizes);
    free(recorded);
    heap_finish(recorder->heap);
}

bool replay_finish(struct replay *replay, struct heap_recorder *recorder, struct load *load)
{
    time_new_peak(replay, replay->time);
    if (replay->changed.count || !replay->marks.count ||
        vec_last(&replay->marks)->time < replay->time)
        add_mark(replay);

    const struct heap_stacks *stacks = &recorder->heap->stacks;
    struct totals totals = add_up(replay, stacks->all.count);
    struct builder builder;
    builder_start(&builder, load->functions, &metrics);

    /* Between two censuses, the heap may hold both what goes and what comes. */
    if (replay->overflowed || replay->peak_bytes > INT64_MAX / 2) {
        builder_note_overflow(&builder);
    } else {
        take_censuses(replay, recorder, &totals);
        heap_stacks_add_samples(stacks, totals.rows.at, totals.row_of, &builder);
    }

    free(totals.row_of);
    vec_free(&totals.rows);
    load->document->profile = builder_finish(&builder, load->error);
    return load->document->profile != NULL;
}

void replay_free(struct replay *replay)
{
    vec_free(&replay->kinds);
    vec_free(&replay->changed);
    vec_free(&replay->changes);
    vec_free(&replay->marks);
}
