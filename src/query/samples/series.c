#include "query/samples/series.h"

#include "base/bisect.h"

void series_start_block(struct series *series, const struct sample_cursor *cursor, metric_id column)
{
    series->samples = &cursor->recorded->samples;
    series->metric = cursor->lineage.ancestor_metric[column];
    series->factor = cursor->lineage.factor[column];
    vec_push(&series->before, series->total);
}

static size_t block_limit(const struct series *series, size_t block)
{
    return MIN((block + 1) * SERIES_BLOCK, series->members.count);
}

void series_finish(struct series *series)
{
    if (series->members.count == 0 || !series->samples->have_durations)
        return;

    for (uint32_t block = 0; block < series->before.count; block++) {
        struct block_end end = {INT64_MIN, block - 1};
        for (size_t i = (size_t)block * SERIES_BLOCK; i < block_limit(series, block); i++)
            end.latest = MAX(end.latest, samples_end(series->samples, series->members.at[i]));

        while (end.outlasted_by != NO_ID && series->ends.at[end.outlasted_by].latest <= end.latest)
            end.outlasted_by = series->ends.at[end.outlasted_by].outlasted_by;
        vec_push(&series->ends, end);
    }
}

void series_free(struct series *series)
{
    vec_free(&series->members);
    vec_free(&series->before);
    vec_free(&series->ends);
    *series = (struct series){0};
}

size_t series_find_between(const struct series *series, int64_t time, size_t low, size_t high)
{
    size_t first;
    BISECT(first, low, high, series_time(series, first) < time);
    return first;
}

size_t series_find(const struct series *series, int64_t time)
{
    return series_find_between(series, time, 0, series->members.count);
}

void series_list_lasting(const struct series *series, int64_t time, id_vec *samples)
{
    const size_t started = series->ends.count ? series_find(series, time) : 0;
    uint32_t block = started ? (uint32_t)((started - 1) / SERIES_BLOCK) : NO_ID;

    while (block != NO_ID) {
        if (series->ends.at[block].latest <= time) {
            block = series->ends.at[block].outlasted_by;
            continue;
        }

        const size_t limit = MIN(block_limit(series, block), started);
        for (size_t i = (size_t)block * SERIES_BLOCK; i < limit; i++)
            if (samples_end(series->samples, series->members.at[i]) > time)
                vec_push(samples, series->members.at[i]);
        block--;
    }
}

static int64_t loaded_value(const struct series *series, uint32_t sample)
{
    return column_at(&series->samples->value[series->metric], sample);
}

int64_t series_cost_before(const struct series *series, int64_t time)
{
    const size_t started = series_find(series, time);
    if (started == 0)
        return 0;

    /* No sum overflows, as the sizes of all the samples together did not. */
    const size_t block = (started - 1) / SERIES_BLOCK;
    int64_t sum = 0;
    for (size_t i = block * SERIES_BLOCK; i < started; i++)
        sum += loaded_value(series, series->members.at[i]);

    id_vec lasting = {0};
    series_list_lasting(series, time, &lasting);
    for (size_t i = 0; i < lasting.count; i++)
        sum -= loaded_value(series, lasting.at[i]) -
               sample_accrued_by(series->samples, lasting.at[i], series->metric, time);
    vec_free(&lasting);

    return saturating_add(series->before.at[block], saturating_multiply(sum, series->factor));
}

int64_t series_cost_within(const struct series *series, struct time_range range)
{
    return saturating_add(series_cost_before(series, range.end),
                          -series_cost_before(series, range.start));
}

/* A burst of more columns counts as several, so that no key takes long. */
enum { LONGEST_BURST = 1000 };

static int64_t burst_after(const struct series *series, int64_t column, int64_t step)
{
    size_t next = series_find(series, column);
    for (int passed = 0; passed < LONGEST_BURST && next < series->members.count; passed++) {
        column = saturating_add(column, step);
        if (series_time(series, next) >= column)
            break;
        next = series_find(series, column);
    }
    return series_time(series, next % series->members.count);
}

static int64_t burst_before(const struct series *series, int64_t column, int64_t step)
{
    size_t first = series_find(series, column);
    if (first == 0)
        first = series->members.count;

    for (int passed = 0; passed < LONGEST_BURST && first > 0; passed++) {
        column = time_round_down(series_time(series, first - 1), step);
        first = series_find(series, column);
        if (first > 0 && series_time(series, first - 1) < saturating_add(column, -step))
            break;
    }
    return series_time(series, first);
}

int64_t series_next_burst(const struct series *series, int64_t from, int64_t step, int direction)
{
    const int64_t column = time_round_down(from, step);
    return direction > 0 ? burst_after(series, column, step) : burst_before(series, column, step);
}
