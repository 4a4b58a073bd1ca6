#include "document/heap.h"

#include "base/progress.h"
#include "model/builder.h"

const struct metric heap_metric = {.name = "live", .unit = "bytes"};

band_id heap_add_band(struct heap *heap, struct text name, const function_id *frames, size_t depth)
{
    const struct band band = {.name = arena_keep(&heap->names, name),
                              .first_frame = (uint32_t)heap->frames.count,
                              .depth = (uint32_t)depth};
    vec_reserve(&heap->frames, heap->frames.count + depth + 1);
    for (size_t i = 0; i < depth; i++)
        vec_push(&heap->frames, frames[i]);
    return (band_id)vec_push(&heap->bands, band);
}

bool heap_end_census(struct heap *heap, int64_t nanoseconds)
{
    if (heap->open.overflowed) {
        heap_drop_census(heap);
        return false;
    }

    const struct census census = {.nanoseconds = nanoseconds,
                                  .offset = heap->open.offset,
                                  .count = heap->open.count,
                                  .total = heap->open.total,
                                  .change_count = heap->stacks.changes.count};
    vec_push(&heap->censuses, census);
    heap->open = (struct open_census){.offset = heap->samples.count};
    return true;
}

void heap_drop_census(struct heap *heap)
{
    heap->samples.count = heap->open.offset;
    heap->open = (struct open_census){.offset = heap->samples.count};
}

struct census_cursor census_cursor_start(const struct heap *heap, size_t census)
{
    const struct census *chosen = &heap->censuses.at[census];
    const char *packed = buffer_text(&heap->samples).at + chosen->offset;
    return (struct census_cursor){.next = (const unsigned char *)packed, .left = chosen->count};
}

static int by_time(const void *left, const void *right)
{
    const struct census *a = left, *b = right;
    if (a->nanoseconds != b->nanoseconds)
        return a->nanoseconds < b->nanoseconds ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

static void drop_empty_ends(struct heap *heap)
{
    while (heap->censuses.count && vec_last(&heap->censuses)->count == 0)
        heap->censuses.count--;
    if (heap->censuses.count == 0)
        return;

    size_t first = 0;
    while (heap->censuses.at[first].count == 0)
        first++;
    heap->censuses.count -= first;
    memmove(heap->censuses.at, heap->censuses.at + first,
            heap->censuses.count * sizeof(struct census));
}

/* A program lets go of its data as it ends, which says nothing of whether it leaked until then. */
static size_t censuses_before_wind_down(const struct heap *heap)
{
    const struct census *censuses = heap->censuses.at;
    const size_t fewest = heap->censuses.count - heap->censuses.count / 4;
    size_t count = heap->censuses.count;
    while (count > fewest && censuses[count - 1].total < censuses[count - 2].total)
        count--;
    return count;
}

/* Adds up a census in `sizes`, which must be all zero, and lists each band that has a size once. */
static size_t gather_census(const struct heap *heap, size_t census, int64_t *sizes, band_id *bands)
{
    size_t count = 0;
    struct census_cursor cursor = census_cursor_start(heap, census);
    while (census_cursor_advance(&cursor)) {
        if (sizes[cursor.band] == 0 && cursor.bytes != 0)
            bands[count++] = cursor.band;
        sizes[cursor.band] += cursor.bytes;
    }
    return count;
}

static void follow_bands(struct heap *heap)
{
    int64_t *sizes = memory_zeroed(heap->bands.count, sizeof *sizes);
    band_id *present = memory_alloc(heap->bands.count, sizeof *present);
    struct trend_values *values = memory_zeroed(heap->bands.count, sizeof *values);
    const size_t census_count = heap->censuses.count;
    const size_t trend_end = censuses_before_wind_down(heap);
    struct trend_times times = {0};
    for (size_t index = 0; index < trend_end; index++)
        times.length += !heap->censuses.at[index].is_total_only;

    for (size_t index = 0; index < census_count && progress_poll(index, census_count); index++) {
        const struct census *census = &heap->censuses.at[index];
        const bool is_in_trend = index < trend_end && !census->is_total_only;
        if (is_in_trend)
            trend_add_time(&times, (double)census->nanoseconds);

        const size_t count = gather_census(heap, index, sizes, present);
        for (size_t i = 0; i < count; i++) {
            const band_id band = present[i];
            heap->bands.at[band].most = MAX(heap->bands.at[band].most, sizes[band]);
            heap->bands.at[band].is_whole_heap = census->is_total_only;
            if (is_in_trend)
                trend_add_value(&values[band], &times, (double)sizes[band]);
            sizes[band] = 0;
        }
    }

    for (band_id band = 0; band < heap->bands.count; band++)
        heap->bands.at[band].trend = trend_of(&times, &values[band]);
    free(values);
    free(present);
    free(sizes);
}

void heap_finish(struct heap *heap)
{
    if (heap->censuses.count)
        qsort(heap->censuses.at, heap->censuses.count, sizeof(struct census), by_time);
    if (!heap->is_native)
        drop_empty_ends(heap);

    for (size_t index = 0; index < heap->censuses.count; index++)
        if (heap->censuses.at[index].total > heap->censuses.at[heap->peak].total)
            heap->peak = index;
    follow_bands(heap);
}

void heap_free(struct heap *heap)
{
    vec_free(&heap->bands);
    vec_free(&heap->frames);
    vec_free(&heap->censuses);
    vec_free(&heap->samples);
    arena_free(&heap->names);
    heap_stacks_free(&heap->stacks);
    heap->open = (struct open_census){0};
    heap->peak = 0;
    heap->estimate = NULL;
    heap->lacks_a_band = false;
}

size_t heap_detailed_census(const struct heap *heap, size_t census, int direction)
{
    for (int turn = 0; turn < 2; turn++, direction = -direction)
        for (size_t index = census; index < heap->censuses.count; index += (size_t)direction)
            if (!heap->censuses.at[index].is_total_only)
                return index;
    return census;
}

static int64_t *stack_sizes(const struct heap *heap, size_t census)
{
    const bool exists = census < heap->censuses.count;
    return heap_stacks_sizes(&heap->stacks, exists ? heap->censuses.at[census].change_count : 0);
}

void heap_band_stack(const struct heap *heap, band_id band, size_t census, size_t base_census,
                     id_vec *functions)
{
    functions->count = 0;
    if (!heap->is_native) {
        for (uint32_t i = 0; i < heap->bands.at[band].depth; i++)
            vec_push(functions, heap->frames.at[heap->bands.at[band].first_frame + i]);
        return;
    }

    int64_t *after = stack_sizes(heap, census), *before = stack_sizes(heap, base_census);
    uint32_t best = NO_ID;
    uint64_t most = 0;
    for (uint32_t stack = 0; stack < heap->stacks.all.count; stack++) {
        const uint64_t change = magnitude_of(after[stack] - before[stack]);
        const bool is_candidate =
            heap->stacks.all.at[stack].band == band && (after[stack] || change);
        if (is_candidate && (best == NO_ID || change > most)) {
            best = stack;
            most = change;
        }
    }

    heap_stacks_functions(&heap->stacks, best, functions);
    const struct band *owner = &heap->bands.at[band];
    while (functions->count && *vec_last(functions) != heap->frames.at[owner->first_frame])
        functions->count--;

    free(before);
    free(after);
}

int64_t *heap_sizes(const struct heap *heap, size_t census)
{
    int64_t *sizes = memory_zeroed(heap->bands.count, sizeof *sizes);
    if (census >= heap->censuses.count)
        return sizes;

    struct census_cursor cursor = census_cursor_start(heap, census);
    while (census_cursor_advance(&cursor))
        sizes[cursor.band] += cursor.bytes;
    return sizes;
}

static void add_bands(const struct heap *heap, const int64_t *sizes, struct builder *builder,
                      metric_id live)
{
    for (band_id id = 0; id < heap->bands.count; id++) {
        const struct band *band = &heap->bands.at[id];
        if (sizes[id] == 0)
            continue;
        const node_id node =
            builder_stack(builder, heap->frames.at + band->first_frame, band->depth);
        builder_add(builder, node, live, sizes[id]);
    }
}

struct profile *heap_profile(const struct heap *heap, size_t census, struct functions *functions,
                             struct error *error)
{
    struct builder builder;
    builder_start(&builder, functions, NULL);
    const metric_id live = builder_add_metric(&builder, &heap_metric);
    if (heap->estimate)
        metrics_mark_estimated(builder_metrics(&builder), ACCURACY_TOTALS_ESTIMATED,
                               heap->estimate);

    int64_t *sizes = heap->is_native ? stack_sizes(heap, census) : heap_sizes(heap, census);
    if (heap->is_native)
        heap_stacks_add_samples(&heap->stacks, sizes, NULL, &builder);
    else
        add_bands(heap, sizes, &builder, live);
    free(sizes);
    return builder_finish(&builder, error);
}
