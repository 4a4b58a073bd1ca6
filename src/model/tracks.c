#include "model/tracks.h"

#include "base/bisect.h"

void tracks_add_span(struct tracks *tracks, struct text name, struct time_range range)
{
    vec_push(&tracks->spans, (struct time_span){range, interner_add(&tracks->span_names, name)});
}

size_t tracks_add_activity(struct tracks *tracks, struct label owner, enum activity_state state)
{
    const struct label kept = {arena_keep(&tracks->strings, owner.key),
                               arena_keep(&tracks->strings, owner.value)};
    return vec_push(&tracks->activities, (struct activity){.owner = kept, .state = state});
}

size_t tracks_add_counter(struct tracks *tracks, const char *name, const char *unit,
                          bool is_cumulative)
{
    const struct counter counter = {.name = name, .unit = unit, .is_cumulative = is_cumulative};
    return vec_push(&tracks->counters, counter);
}

static int64_t interval_length(const struct activity *activity, size_t index)
{
    const bool is_last = index + 1 == activity->intervals.count;
    const int64_t after = is_last ? activity->total : activity->intervals.at[index + 1].before;
    return after - activity->intervals.at[index].before;
}

void activity_add(struct activity *activity, struct time_range range)
{
    int64_t last_end = INT64_MIN;
    if (activity->intervals.count) {
        const size_t last = activity->intervals.count - 1;
        last_end = activity->intervals.at[last].start + interval_length(activity, last);
    }

    const int64_t start = MAX(range.start, last_end);
    if (start >= range.end)
        return;

    /* One that joins the last only makes it longer. */
    if (start != last_end)
        vec_push(&activity->intervals, (struct interval){start, activity->total});
    activity->total += range.end - start;
}

/* How much time before `time` the intervals cover. */
static int64_t covered_until(const struct activity *activity, int64_t time)
{
    size_t begun;
    BISECT(begun, 0, activity->intervals.count, activity->intervals.at[begun].start < time);
    if (begun == 0)
        return 0;

    const struct interval *last = &activity->intervals.at[begun - 1];
    return last->before + MIN(time - last->start, interval_length(activity, begun - 1));
}

int64_t activity_within(const struct activity *activity, struct time_range range)
{
    return covered_until(activity, range.end) - covered_until(activity, range.start);
}

/* How many points are at or before `time`. */
static size_t points_until(const struct counter *counter, int64_t time)
{
    size_t later;
    BISECT(later, 0, counter->points.count, counter->points.at[later].time <= time);
    return later;
}

int64_t counter_at(const struct counter *counter, int64_t time)
{
    const size_t count = points_until(counter, time);
    return count ? counter->points.at[count - 1].value : 0;
}

int64_t counter_largest_within(const struct counter *counter, struct time_range range)
{
    const struct counter_point *points = counter->points.at;
    int64_t largest = counter_at(counter, range.start);
    for (size_t i = points_until(counter, range.start);
         i < counter->points.count && points[i].time < range.end; i++)
        largest = MAX(largest, points[i].value);
    return largest;
}

double counter_between_points(const struct counter *counter, int64_t time)
{
    if (counter->points.count == 0)
        return 0;

    const size_t count = points_until(counter, time);
    const struct counter_point from = counter->points.at[count ? count - 1 : 0];
    if (count == 0 || count == counter->points.count)
        return (double)from.value;

    const struct counter_point to = counter->points.at[count];
    const double along = ratio_of(time_range_length((struct time_range){from.time, time}),
                                  time_range_length((struct time_range){from.time, to.time}));
    return (double)from.value + along * ((double)to.value - (double)from.value);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_start(const void *left, const void *right)
{
    const struct time_span *a = left;
    const struct time_span *b = right;
    if (a->range.start != b->range.start)
        return compare_numbers(a->range.start, b->range.start);
    if (a->range.end != b->range.end)
        return compare_numbers(b->range.end, a->range.end);
    return compare_numbers(a->name, b->name);
}

static int by_time(const void *left, const void *right)
{
    const struct counter_point *a = left;
    const struct counter_point *b = right;
    if (a->time != b->time)
        return compare_numbers(a->time, b->time);
    return compare_numbers(a->value, b->value);
}

void counter_sort(struct counter *counter)
{
    if (counter->points.count)
        qsort(counter->points.at, counter->points.count, sizeof(struct counter_point), by_time);
}

const struct counter *tracks_find_counter(const struct tracks *tracks, const char *name)
{
    for (size_t i = 0; i < tracks->counters.count; i++)
        if (strcmp(tracks->counters.at[i].name, name) == 0)
            return &tracks->counters.at[i];
    return NULL;
}

void tracks_finish(struct tracks *tracks)
{
    if (tracks->spans.count)
        qsort(tracks->spans.at, tracks->spans.count, sizeof(struct time_span), by_start);

    for (size_t i = 0; i < tracks->counters.count; i++)
        counter_sort(&tracks->counters.at[i]);
}

void tracks_free(struct tracks *tracks)
{
    for (size_t i = 0; i < tracks->activities.count; i++)
        vec_free(&tracks->activities.at[i].intervals);
    for (size_t i = 0; i < tracks->counters.count; i++)
        vec_free(&tracks->counters.at[i].points);

    vec_free(&tracks->spans);
    vec_free(&tracks->activities);
    vec_free(&tracks->counters);
    interner_free(&tracks->span_names);
    arena_free(&tracks->strings);
    tracks->extent = (struct time_range){0};
}
