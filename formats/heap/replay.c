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

/* A row of metrics for each stack, to be freed. */
static int64_t *add_up(struct replay *replay, size_t stack_count)
{
    int64_t *rows = memory_zeroed(stack_count, METRIC_TOTAL * sizeof *rows);
    for (size_t id = 0; id < replay->kinds.count; id++) {
        const struct kind *kind = &replay->kinds.at[id];
        int64_t *row = rows + (size_t)kind->stack * METRIC_TOTAL;
        row[PEAK] += bytes_at_peak(replay, kind);
        row[LEAKED] += kind->live * kind->size;
        row[ALLOCATIONS] += kind->allocations;
        row[TEMPORARY] += kind->temporary;

        int64_t allocated;
        if (__builtin_mul_overflow(kind->allocations, kind->size, &allocated) ||
            __builtin_add_overflow(row[ALLOC], allocated, &row[ALLOC]))
            replay->overflowed = true;
    }
    return rows;
}

/* The sizes of the stacks at one moment, and at the last census. */
struct sizes {
    size_t count;
    int64_t *now, *recorded;
};

static void take_census(struct heap_recorder *recorder, struct sizes *sizes, const int64_t *bytes,
                        size_t stride, int64_t time)
{
    for (uint32_t stack = 0; stack < sizes->count; stack++) {
        const int64_t size = bytes[stack * stride];
        if (size != sizes->recorded[stack]) {
            heap_recorder_change(recorder, stack, size - sizes->recorded[stack]);
            sizes->recorded[stack] = size;
        }
    }
    heap_recorder_take_census(recorder, time);
}

/* One at the start, the peak and the end, and between them one for each step that has a mark. */
static void take_censuses(const struct replay *replay, struct heap_recorder *recorder,
                          const int64_t *rows)
{
    struct sizes sizes = {.count = recorder->heap->stacks.all.count};
    sizes.now = memory_zeroed(sizes.count, sizeof *sizes.now);
    sizes.recorded = memory_zeroed(sizes.count, sizeof *sizes.recorded);
    heap_recorder_take_census(recorder, 0);

    const int64_t step = replay->time / CENSUS_STEPS + 1;
    int64_t last_step = 0;
    size_t change = 0;
    for (size_t i = 0; i < replay->marks.count; i++) {
        const struct mark *mark = &replay->marks.at[i];
        if (i == replay->marks_before_peak && replay->high > 0)
            take_census(recorder, &sizes, rows + PEAK, METRIC_TOTAL, replay->peak_time);

        for (; change < mark->change_count; change++)
            sizes.now[replay->changes.at[change].stack] += replay->changes.at[change].bytes;
        if (mark->time / step > last_step || i + 1 == replay->marks.count) {
            take_census(recorder, &sizes, sizes.now, 1, mark->time);
            last_step = mark->time / step;
        }
    }

    free(sizes.now);
    free(sizes.recorded);
    heap_finish(recorder->heap);
}

bool replay_finish(struct replay *replay, struct heap_recorder *recorder, struct load *load)
{
    time_new_peak(replay, replay->time);
    if (replay->changed.count || !replay->marks.count ||
        vec_last(&replay->marks)->time < replay->time)
        add_mark(replay);

    const struct heap_stacks *stacks = &recorder->heap->stacks;
    int64_t *rows = add_up(replay, stacks->all.count);
    struct builder builder;
    builder_start(&builder, load->functions, &metrics);

    /* Between two censuses, the heap may hold both what goes and what comes. */
    if (replay->overflowed || replay->peak_bytes > INT64_MAX / 2) {
        builder_note_overflow(&builder);
    } else {
        take_censuses(replay, recorder, rows);
        heap_stacks_add_samples(stacks, rows, &builder);
    }

    free(rows);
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
