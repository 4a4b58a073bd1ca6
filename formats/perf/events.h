/* The metrics of a recording: one for each event. A hybrid CPU counts an event once on each kind of
 * core, so there the kinds also have a metric that adds them up:
 *
 *     cycles:P = cpu_core/cycles/P + cpu_atom/cycles/P */
#ifndef FORMATS_PERF_EVENTS_H
#define FORMATS_PERF_EVENTS_H

#include "formats/format.h"

/* It starts zeroed. The arrays are by metric. */
struct perf_events {
    struct metrics metrics;
    metric_id sum[METRIC_LIMIT]; /* the metric that this one is a part of, or NO_ID */
    int64_t samples[METRIC_LIMIT];
    int64_t all_samples;
};

/* Finds or makes an event's metric. NO_ID if there is no room for it. */
metric_id perf_events_metric(struct perf_events *events, struct functions *functions,
                             struct text name, bool has_period);

void perf_events_count_sample(struct perf_events *events, metric_id metric);

/* Says what one sample stands for, and makes the event with most samples the default. */
void perf_events_describe(const struct perf_events *events, struct document *document);

#endif
