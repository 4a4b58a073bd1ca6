/* Where the readers of perf's text and of perf.data put their samples. */
#ifndef FORMATS_PERF_RECORDER_H
#define FORMATS_PERF_RECORDER_H

#include "formats/perf/events.h"
#include "model/stack_batch.h"

/* A sample whose stack is in the batch, and has no node yet. */
struct waiting_sample {
    int64_t time;
    label_set labels;
    uint32_t first_frame, depth; /* in the recorder's `frames` */
    int64_t values[METRIC_LIMIT];
};

struct perf_recorder {
    struct load *load;
    struct builder builder;
    struct perf_events events;
    struct stack_batch batch;
    struct waiting_sample waiting[BATCH_STACKS];
    id_vec frames; /* those of the waiting samples, each outermost first */
    int64_t latest_time;
};

/* A stack as perf lists it, leaf first. */
struct perf_chain {
    const function_id *functions;
    const frame_id *frames; /* NULL if no line or address is known */
    size_t depth;
};

/* perf's times are unsigned nanoseconds. */
#define PERF_NO_TIME UINT64_MAX

void perf_recorder_start(struct perf_recorder *recorder, struct load *load);

/* Finds or makes an event's metric. NO_ID if there is no room for it. */
static inline metric_id perf_recorder_metric(struct perf_recorder *recorder, struct text event,
                                             bool has_period)
{
    return perf_events_metric(&recorder->events, &recorder->builder, recorder->load, event,
                              has_period);
}

/* Gives the next sample a cost. A sample of a group has one for each of its events. */
void perf_recorder_charge(struct perf_recorder *recorder, metric_id metric, int64_t period);
void perf_recorder_add(struct perf_recorder *recorder, uint64_t time, label_set labels,
                       const struct perf_chain *chain);

/* Brings the builder up to date. */
void perf_recorder_flush(struct perf_recorder *recorder);

/* Gives the document its profile. */
bool perf_recorder_finish(struct perf_recorder *recorder);
void perf_recorder_free(struct perf_recorder *recorder);

#endif
