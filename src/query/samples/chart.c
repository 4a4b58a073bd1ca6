#include "query/samples/chart.h"

#include "base/sort.h"

/* How many samples or moments are looked at to stand for many. */
enum { PROBES = 15 };

/* A frame is followed for so many samples in each direction, which takes a few milliseconds. */
enum { LONGEST_FRAME = 100000 };

static size_t median_of(struct keyed *probes, size_t count)
{
    sort_keyed(probes, count);
    return count / 2;
}

struct chart chart_of(const struct lanes *lanes, const struct series *series)
{
    struct chart chart = {lanes, series, 1};
    const size_t count = series->members.count;
    if (count < 2)
        return chart;

    struct keyed gaps[PROBES];
    for (size_t i = 0; i < PROBES; i++) {
        const size_t member = (count - 1) * i / PROBES;
        const struct time_range gap = {series_time(series, member),
                                       series_time(series, member + 1)};
        gaps[i] = (struct keyed){(uint64_t)time_range_length(gap), 0};
    }
    chart.interval = MAX((int64_t)gaps[median_of(gaps, PROBES)].key, 1);
    return chart;
}

struct time_range chart_sample_time(const struct chart *chart, size_t member)
{
    const struct series *series = chart->series;
    const int64_t start = series_time(series, member);
    if (series->samples->have_durations)
        return (struct time_range){start, samples_end(series->samples, series->members.at[member])};

    const int64_t usual_end = saturating_add(start, chart->interval);
    if (member + 1 == series->members.count)
        return (struct time_range){start, usual_end};

    const int64_t next = series_time(series, member + 1);
    const bool has_rested = next > saturating_add(usual_end, chart->interval);
    return (struct time_range){start, has_rested ? usual_end : next};
}

/* Nodes are in preorder, so a subtree that has most of the probes also has their median. */
size_t chart_sample_for(const struct chart *chart, struct time_range range)
{
    const size_t first = series_find(chart->series, range.start);
    const size_t limit = series_find(chart->series, range.end);
    const int64_t length = time_range_length(range);

    struct keyed probes[PROBES];
    size_t count = 0;
    for (size_t i = 0; i < PROBES; i++) {
        const int64_t moment = range.start + share_of(length - 1, ((double)i + 0.5) / PROBES);
        const size_t after = series_find_between(chart->series, moment + 1, first, limit);
        if (after > 0 && chart_sample_time(chart, after - 1).end > moment)
            probes[count++] = (struct keyed){chart_node(chart, after - 1), (uint32_t)(after - 1)};
    }

    if (count)
        return probes[median_of(probes, count)].id;
    return first < limit ? first : SIZE_MAX;
}

static bool is_under(const struct chart *chart, size_t member, node_id node)
{
    const node_id own = chart_node(chart, member);
    return own >= node && own < chart->lanes->profile->tree.end[node];
}

static bool joins_next(const struct chart *chart, size_t member)
{
    return chart_sample_time(chart, member).end >= series_time(chart->series, member + 1);
}

struct chart_frame chart_frame_around(const struct chart *chart, size_t member, node_id node)
{
    size_t first = member;
    while (first > 0 && member - first < LONGEST_FRAME && is_under(chart, first - 1, node) &&
           joins_next(chart, first - 1))
        first--;

    size_t last = member;
    while (last + 1 < chart->series->members.count && last - member < LONGEST_FRAME &&
           is_under(chart, last + 1, node) && joins_next(chart, last))
        last++;

    const int64_t start = series_time(chart->series, first);
    const int64_t end = MAX(chart_sample_time(chart, last).end, saturating_add(start, 1));
    return (struct chart_frame){.time = {start, end},
                                .sample_count = last + 1 - first,
                                .is_cut = MAX(member - first, last - member) == LONGEST_FRAME};
}
