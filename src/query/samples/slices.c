#include "query/samples/slices.h"

/* Samples are looked at in runs, as neighbours share a cache line and may be of different threads.
 */
enum { RUN_LENGTH = 32 };

int64_t slices_round_step(int64_t nanoseconds)
{
    int64_t unit = 1;
    while (nanoseconds / unit >= 100)
        unit *= 10;
    return time_round_down(saturating_add(MAX(nanoseconds, 1), unit - 1), unit);
}

static int64_t slices_needed(int64_t length, int64_t step)
{
    return length / step + (length % step != 0);
}

struct slices slices_cover(struct time_range range, int most)
{
    /* One slice from a multiple of its length may never reach across a range; two can. */
    most = MAX(most, 2);
    int64_t step = slices_round_step(slices_needed(time_range_length(range), most));
    for (;; step = slices_round_step(step + 1)) {
        const int64_t start = time_round_down(range.start, step);
        const int64_t length = time_range_length((struct time_range){start, range.end});
        const int64_t count = slices_needed(length, step);
        if (count <= most)
            return (struct slices){start, step, (int)MAX(count, 1)};
    }
}

/* A sample that lasts is shared among the slices that it reaches. */
static void add_sample(struct slices slices, const struct sample_cursor *cursor, metric_id column,
                       int64_t weight, int64_t *costs)
{
    const struct samples *samples = &cursor->recorded->samples;
    const struct time_range time = cursor_time(cursor);
    const int first = slices_index(slices, time.start);
    if (!samples->have_durations) {
        const int64_t cost = saturating_multiply(cursor_value(cursor, column), weight);
        if (first >= 0 && first < slices.count)
            costs[first] = saturating_add(costs[first], cost);
        return;
    }

    const metric_id metric = cursor->lineage.ancestor_metric[column];
    const int64_t factor = saturating_multiply(cursor->lineage.factor[column], weight);
    const int last = MIN(slices_index(slices, time.end), slices.count - 1);
    for (int index = MAX(first, 0); index <= last; index++) {
        struct time_range part = slices_at(slices, index);
        if (cursor->is_by_time)
            part = time_range_overlap(part, cursor->range);
        if (time_range_is_empty(part))
            continue;

        const int64_t value = sample_accrued_by(samples, cursor->index, metric, part.end) -
                              sample_accrued_by(samples, cursor->index, metric, part.start);
        costs[index] = saturating_add(costs[index], saturating_multiply(value, factor));
    }
}

bool slices_add_costs(struct slices slices, const struct slicing *slicing, int64_t *costs)
{
    struct sample_cursor cursor;
    if (!cursor_start(&cursor, slicing->profile, slicing->column, NULL) ||
        !samples_have_times(&cursor.recorded->samples))
        return true;

    const size_t count = cursor.recorded->samples.count;
    const size_t stride = slicing->most_samples ? 1 + (count - 1) / slicing->most_samples : 1;
    while (cursor_next(&cursor)) {
        if (stride > 1 && cursor.index / RUN_LENGTH % stride != 0) {
            const size_t period = RUN_LENGTH * stride;
            cursor_skip(&cursor, period - 1 - cursor.index % period);
        } else if (!slicing->nodes || slicing->nodes[(node_id)(cursor.node + 1)]) {
            add_sample(slices, &cursor, slicing->column, (int64_t)stride, costs);
        }
    }
    return stride == 1;
}
