#include "document/heap.h"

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
    struct census census = {.nanoseconds = nanoseconds};
    if (heap->censuses.count)
        census.first = vec_last(&heap->censuses)->first + vec_last(&heap->censuses)->count;
    census.count = heap->sample_bytes.count - census.first;
    for (size_t i = census.first; i < heap->sample_bytes.count; i++)
        if (__builtin_add_overflow(census.total, heap->sample_bytes.at[i], &census.total))
            return false;
    vec_push(&heap->censuses, census);
    return true;
}

static int by_time(const void *left, const void *right)
{
    const struct census *a = left, *b = right;
    if (a->nanoseconds != b->nanoseconds)
        return a->nanoseconds < b->nanoseconds ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* A band can occur twice in a census, so its samples are added before they are compared. */
static void add_samples(const struct heap *heap, const struct census *census, int64_t *sizes)
{
    for (size_t i = census->first; i < census->first + census->count; i++)
        sizes[heap->sample_band.at[i]] += heap->sample_bytes.at[i];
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

static void follow_bands(struct heap *heap)
{
    int64_t *sizes = memory_zeroed(heap->bands.count, sizeof *sizes);
    struct trend_values *values = memory_zeroed(heap->bands.count, sizeof *values);
    struct trend_times times = {.length = censuses_before_wind_down(heap)};

    for (size_t index = 0; index < heap->censuses.count; index++) {
        const struct census *census = &heap->censuses.at[index];
        const bool is_in_trend = index < times.length;
        if (is_in_trend)
            trend_add_time(&times, (double)census->nanoseconds);
        add_samples(heap, census, sizes);

        for (size_t i = census->first; i < census->first + census->count; i++) {
            const band_id band = heap->sample_band.at[i];
            heap->bands.at[band].most = MAX(heap->bands.at[band].most, sizes[band]);
            if (is_in_trend)
                trend_add_value(&values[band], &times, (double)sizes[band]);
            sizes[band] = 0;
        }
    }

    for (band_id band = 0; band < heap->bands.count; band++)
        heap->bands.at[band].trend = trend_of(&times, &values[band]);
    free(values);
    free(sizes);
}

void heap_finish(struct heap *heap)
{
    if (heap->censuses.count)
        qsort(heap->censuses.at, heap->censuses.count, sizeof(struct census), by_time);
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
    vec_free(&heap->sample_band);
    vec_free(&heap->sample_bytes);
    arena_free(&heap->names);
    heap->peak = 0;
    heap->estimate = NULL;
    heap->lacks_a_band = false;
}

int64_t *heap_sizes(const struct heap *heap, size_t census)
{
    int64_t *sizes = memory_zeroed(heap->bands.count, sizeof *sizes);
    if (census < heap->censuses.count)
        add_samples(heap, &heap->censuses.at[census], sizes);
    return sizes;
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
    int64_t *sizes = heap_sizes(heap, census);
    for (band_id id = 0; id < heap->bands.count; id++) {
        const struct band *band = &heap->bands.at[id];
        if (sizes[id] == 0)
            continue;
        const node_id node =
            builder_stack(&builder, heap->frames.at + band->first_frame, band->depth);
        builder_add(&builder, node, live, sizes[id]);
    }
    free(sizes);
    return builder_finish(&builder, error);
}
