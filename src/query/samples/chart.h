/* One thread's stacks in order of time, for a flame chart: the stack that stands for a column. */
#ifndef QUERY_SAMPLES_CHART_H
#define QUERY_SAMPLES_CHART_H

#include "query/samples/lanes.h"

struct chart {
    const struct lanes *lanes;
    const struct series *series; /* one of those lanes */
    int64_t interval;            /* the usual time from one sample to the next */
};

struct chart chart_of(const struct lanes *lanes, const struct series *series);

/* A sample that is an instant is drawn up to the next one, unless the thread rested in between. */
struct time_range chart_sample_time(const struct chart *chart, size_t member);

/* The member whose stack stands for a range, or SIZE_MAX if the thread did nothing then. Of many,
 * it is one that has the frames which most of the range is under. */
size_t chart_sample_for(const struct chart *chart, struct time_range range);

/* The members round `member` that are all under `node`, with no rest between them. */
struct chart_frame {
    struct time_range time;
    size_t sample_count;
    bool is_cut; /* it goes on for longer than was looked */
};

struct chart_frame chart_frame_around(const struct chart *chart, size_t member, node_id node);

static inline node_id chart_node(const struct chart *chart, size_t member)
{
    return lanes_node_of(chart->lanes, chart->series->members.at[member]);
}

#endif
