#include "query/samples/cursor.h"

static bool start(struct sample_cursor *cursor, const struct time_range *window)
{
    struct recorded *recorded = cursor->lineage.ancestor->recorded;
    if (!recorded || recorded->samples.count == 0)
        return false;

    const bool is_by_time = window || cursor->lineage.selection.by_time;
    if (is_by_time && !samples_have_times(&recorded->samples))
        return false;

    cursor->recorded = recorded;
    cursor->is_by_time = is_by_time;
    cursor->window = window ? *window : ALL_TIME;

    /* To look at every sample once is quicker than to sort them for the sake of one range. */
    const time_range_vec *ranges = &cursor->lineage.selection.ranges;
    cursor->is_unsorted = !window && ranges->count == 1 && recorded->samples.out_of_order;
    if (cursor->is_unsorted) {
        cursor->range = ranges->at[0];
        cursor->next_range = 1;
    }

    if (is_by_time && !cursor->is_unsorted)
        samples_sort(&recorded->samples);
    else
        cursor->limit = recorded->samples.count;
    return true;
}

bool cursor_start(struct sample_cursor *cursor, const struct profile *profile, metric_id column,
                  const struct time_range *window)
{
    *cursor = (struct sample_cursor){0};
    return lineage_of(profile, column, &cursor->lineage) && start(cursor, window);
}

bool cursor_start_selected(struct sample_cursor *cursor, const struct profile *loaded,
                           const struct selection *selection)
{
    *cursor = (struct sample_cursor){0};
    if (!lineage_of(loaded, 0, &cursor->lineage))
        return false;

    cursor->lineage.selection = *selection;
    return start(cursor, NULL);
}

/* For the next range, which starts later than the one before. */
static void list_lasting(struct lasting_samples *lasting, const struct samples *samples,
                         int64_t start)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lasting->count; i++)
        if (samples_end(samples, lasting->at[i]) > start)
            lasting->at[kept++] = lasting->at[i];

    size_t next = samples_find(samples, saturating_add(start, -samples->longest));
    const size_t started = samples_find(samples, start);
    for (next = MAX(next, lasting->seen_until); next < started && kept < LENGTH(lasting->at);
         next++)
        if (samples_end(samples, next) > start)
            lasting->at[kept++] = (uint32_t)next;

    lasting->count = kept;
    lasting->walked = 0;
    lasting->seen_until = next;
    lasting->has_rest = true;
}

/* Each sample that lasts into the range is a stretch by itself, and the others are one more. */
static bool next_stretch(struct sample_cursor *cursor)
{
    struct lasting_samples *lasting = &cursor->lasting;
    if (lasting->walked < lasting->count) {
        cursor->next = lasting->at[lasting->walked++];
        cursor->limit = cursor->next + 1;
        return true;
    }
    if (!lasting->has_rest)
        return false;

    lasting->has_rest = false;
    cursor->next = lasting->seen_until;
    cursor->limit = samples_find(&cursor->recorded->samples, cursor->range.end);
    return cursor->next < cursor->limit;
}

bool cursor_next_range(struct sample_cursor *cursor)
{
    if (!cursor->is_by_time)
        return false;

    const struct samples *samples = &cursor->recorded->samples;
    const struct selection *selection = &cursor->lineage.selection;
    const size_t range_count = selection->by_time ? selection->ranges.count : 1;
    while (!next_stretch(cursor)) {
        if (cursor->next_range >= range_count)
            return false;

        cursor->range = cursor->window;
        if (selection->by_time)
            cursor->range =
                time_range_overlap(cursor->window, selection->ranges.at[cursor->next_range]);
        cursor->next_range++;
        if (!time_range_is_empty(cursor->range))
            list_lasting(&cursor->lasting, samples, cursor->range.start);
    }
    return true;
}

/* Neighbouring ranges round their common end alike, so their parts add up to the value. */
int64_t sample_accrued_by(const struct samples *samples, size_t sample, metric_id metric,
                          int64_t time)
{
    const int64_t start = column_at(&samples->time, sample);
    if (time <= start)
        return 0;

    /* Whatever is not the duration, such as a count of calls, belongs to the start. */
    const int64_t value = column_at(&samples->value[metric], sample);
    const int64_t end = samples_end(samples, sample);
    if (metric != samples->duration_metric || time >= end)
        return value;

    return share_of(value, ((double)time - (double)start) / ((double)end - (double)start));
}

int64_t cursor_clipped_value(const struct sample_cursor *cursor, metric_id loaded_metric)
{
    const struct samples *samples = &cursor->recorded->samples;
    return sample_accrued_by(samples, cursor->index, loaded_metric, cursor->range.end) -
           sample_accrued_by(samples, cursor->index, loaded_metric, cursor->range.start);
}
