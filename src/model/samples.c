#include "model/samples.h"

#include "base/arithmetic.h"
#include "base/bisect.h"
#include "base/progress.h"
#include "base/sort.h"

#include <assert.h>

static void resize_column(struct sample_column *column, size_t capacity)
{
    if (column->at)
        column->at = memory_resize(column->at, capacity, sizeof *column->at);
}

void samples_expect(struct samples *samples, size_t capacity)
{
    if (capacity <= samples->capacity)
        return;
    samples->capacity = capacity;

    resize_column(&samples->time, capacity);
    samples->stack = memory_resize(samples->stack, capacity, sizeof *samples->stack);
    if (samples->labels)
        samples->labels = memory_resize(samples->labels, capacity, sizeof *samples->labels);
    for (metric_id metric = 0; metric < METRIC_LIMIT; metric++)
        resize_column(&samples->value[metric], capacity);
}

static int64_t *spelled_out(const struct samples *samples, int64_t uniform)
{
    int64_t *numbers = memory_alloc(samples->capacity, sizeof *numbers);
    for (size_t sample = 0; sample < samples->count; sample++)
        numbers[sample] = uniform;
    return numbers;
}

static inline void append(const struct samples *samples, struct sample_column *column,
                          int64_t number)
{
    if (!column->at) {
        if (samples->count == 0)
            column->uniform = number;
        if (number == column->uniform)
            return;
        column->at = spelled_out(samples, column->uniform);
    }
    column->at[samples->count] = number;
}

static inline void note_time(struct samples *samples, int64_t time)
{
    if (samples->count == 0)
        samples->earliest = samples->latest = time;

    samples->out_of_order |= time < samples->latest;
    samples->earliest = MIN(samples->earliest, time);
    samples->latest = MAX(samples->latest, time);
}

void samples_add(struct samples *samples, struct sample sample, const int64_t *values,
                 metric_id metric_count)
{
    if (samples->count == samples->capacity)
        samples_expect(samples, MAX(samples->capacity * 2, 1024));

    note_time(samples, sample.time);
    append(samples, &samples->time, sample.time);
    samples->stack[samples->count] = sample.stack;

    if (!samples->labels && sample.labels != NO_LABELS)
        samples->labels = memory_zeroed(samples->capacity, sizeof *samples->labels);
    if (samples->labels)
        samples->labels[samples->count] = sample.labels;

    for (metric_id metric = 0; metric < metric_count; metric++)
        append(samples, &samples->value[metric], values[metric]);
    samples->count++;
}

static inline int64_t duration_of(const struct samples *samples, size_t sample)
{
    const int64_t value = column_at(&samples->value[samples->duration_metric], sample);
    if (samples->nanoseconds_per_value == 1)
        return MAX(value, 0);

    int64_t duration = INT64_MAX;
    round_to_integer((double)MAX(value, 0) * samples->nanoseconds_per_value, &duration);
    return duration;
}

int64_t samples_end(const struct samples *samples, size_t sample)
{
    const int64_t time = column_at(&samples->time, sample);
    if (!samples->have_durations)
        return time;
    return saturating_add(time, duration_of(samples, sample));
}

void samples_set_durations(struct samples *samples, metric_id id, const struct metric *metric)
{
    assert(metric->nanoseconds > 0);
    if (!samples_have_times(samples))
        return;

    samples->have_durations = true;
    samples->duration_metric = id;
    samples->nanoseconds_per_value =
        (double)metric->nanoseconds / (double)power_of_ten(metric->decimals);

    int64_t longest = samples->longest, latest = samples->latest;
    for (size_t sample = 0; sample < samples->count; sample++) {
        const int64_t duration = duration_of(samples, sample);
        const int64_t end = saturating_add(column_at(&samples->time, sample), duration);
        longest = MAX(longest, duration);
        latest = MAX(latest, end - 1);
    }
    samples->longest = longest;
    samples->latest = latest;
}

void samples_start_at_zero(struct samples *samples)
{
    if (!samples_have_times(samples))
        return;

    const int64_t shift = -samples->earliest;
    samples->time.uniform = 0;
    for (size_t sample = 0; samples->time.at && sample < samples->count; sample++)
        samples->time.at[sample] = saturating_add(samples->time.at[sample], shift);

    samples->earliest = 0;
    samples->latest = saturating_add(samples->latest, shift);
}

void samples_scale(struct samples *samples, metric_id metric, int64_t factor)
{
    struct sample_column *column = &samples->value[metric];
    if (!column->at) {
        column->uniform *= factor;
        return;
    }
    for (size_t sample = 0; sample < samples->count; sample++)
        column->at[sample] *= factor;
}

void samples_remove_metric(struct samples *samples, metric_id metric)
{
    assert(!samples->have_durations || samples->duration_metric != metric);
    if (samples->duration_metric > metric)
        samples->duration_metric--;

    free(samples->value[metric].at);
    for (metric_id to = metric; to + 1 < METRIC_LIMIT; to++)
        samples->value[to] = samples->value[to + 1];
    samples->value[METRIC_LIMIT - 1] = (struct sample_column){0};
}

static void reorder_column(struct sample_column *column, const uint32_t *order, size_t count)
{
    if (!column->at)
        return;

    int64_t *sorted = memory_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = column->at[order[i]];
    free(column->at);
    column->at = sorted;
}

static void reorder_ids(uint32_t **ids, const uint32_t *order, size_t count)
{
    if (!*ids)
        return;

    uint32_t *sorted = memory_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (*ids)[order[i]];
    free(*ids);
    *ids = sorted;
}

static uint64_t time_since_start(const struct samples *samples, size_t sample)
{
    return (uint64_t)samples->time.at[sample] - (uint64_t)samples->earliest;
}

/* Puts each bucket's part of `order` in order of time. */
static void sort_buckets(const struct samples *samples, uint32_t *order, const uint32_t *ends,
                         size_t bucket_count)
{
    VEC(struct keyed) keyed = {0};
    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        progress_step(bucket, bucket_count);
        const size_t first = bucket ? ends[bucket - 1] : 0;
        keyed.count = 0;
        for (size_t i = first; i < ends[bucket]; i++)
            vec_push(&keyed, (struct keyed){time_since_start(samples, order[i]), order[i]});

        sort_keyed(keyed.at, keyed.count);
        for (size_t i = 0; i < keyed.count; i++)
            order[first + i] = keyed.at[i].id;
    }
    vec_free(&keyed);
}

/* One pass deals the samples into buckets of time that hold a few each. They come in runs that are
 * in order, so it seldom misses the cache, and it needs little memory. To be freed. */
static uint32_t *order_by_time(const struct samples *samples)
{
    enum { USUAL_BUCKET = 4 };
    uint64_t length = 0;
    for (size_t sample = 0; sample < samples->count; sample++)
        length = MAX(length, time_since_start(samples, sample));

    unsigned shift = 0;
    while (length >> shift > samples->count / USUAL_BUCKET + 1)
        shift++;

    const size_t bucket_count = (size_t)(length >> shift) + 1;
    uint32_t *next = memory_zeroed(bucket_count + 1, sizeof *next);
    for (size_t sample = 0; sample < samples->count; sample++)
        next[(time_since_start(samples, sample) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < bucket_count; bucket++)
        next[bucket] += next[bucket - 1];

    progress_poll(0, bucket_count);
    uint32_t *order = memory_alloc(samples->count, sizeof *order);
    for (size_t sample = 0; sample < samples->count; sample++)
        order[next[time_since_start(samples, sample) >> shift]++] = (uint32_t)sample;

    sort_buckets(samples, order, next, bucket_count);
    free(next);
    return order;
}

/* The order is kept, so the sort is always finished. A cancel takes effect after it. */
void samples_sort(struct samples *samples)
{
    if (!samples->out_of_order || !samples_have_times(samples))
        return;

    const size_t count = samples->count;
    uint32_t *order = order_by_time(samples);
    reorder_column(&samples->time, order, count);
    progress_poll(1, 3);
    reorder_ids(&samples->stack, order, count);
    reorder_ids(&samples->labels, order, count);
    progress_poll(2, 3);
    for (metric_id metric = 0; metric < METRIC_LIMIT; metric++)
        reorder_column(&samples->value[metric], order, count);
    free(order);

    samples->capacity = count;
    samples->out_of_order = false;
}

size_t samples_find(const struct samples *samples, int64_t time)
{
    assert(!samples->out_of_order);
    size_t first;
    BISECT(first, 0, samples->count, column_at(&samples->time, first) < time);
    return first;
}

void samples_free(struct samples *samples)
{
    free(samples->time.at);
    free(samples->stack);
    free(samples->labels);
    for (metric_id metric = 0; metric < METRIC_LIMIT; metric++)
        free(samples->value[metric].at);
    *samples = (struct samples){0};
}
