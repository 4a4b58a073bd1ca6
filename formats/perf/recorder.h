/* Where the readers of perf's text and of perf.data put their samples. Both learn only at the end
 * which function a frame is in, so the tree is made then. */
#ifndef FORMATS_PERF_RECORDER_H
#define FORMATS_PERF_RECORDER_H

#include "formats/perf/events.h"
#include "model/builder.h"

struct perf_recorder {
    struct load *load;
    struct builder builder;
    struct perf_events events;
    id_vec function_of_frame;
    int64_t values[METRIC_LIMIT]; /* of the next sample */
    int64_t latest_time;
};

/* perf's times are unsigned nanoseconds. */
#define PERF_NO_TIME UINT64_MAX

void perf_recorder_start(struct perf_recorder *recorder, struct load *load);

/* Makes a frame that is this function's alone. A stack of these has TREE_ROOT for a node. */
frame_id perf_recorder_frame(struct perf_recorder *recorder, function_id function,
                             const struct frame *frame);

/* Makes the first `count` frames, which may then be set in any order. */
void perf_recorder_reserve_frames(struct perf_recorder *recorder, size_t count);
void perf_recorder_set_frame(struct perf_recorder *recorder, frame_id id, function_id function,
                             const struct frame *frame);

/* Gives the next sample a cost. A sample of a group has one for each of its events. */
void perf_recorder_charge(struct perf_recorder *recorder, metric_id metric, int64_t period);
void perf_recorder_add(struct perf_recorder *recorder, uint64_t time, label_set labels,
                       stack_id stack);

/* Gives the document its profile. */
bool perf_recorder_finish(struct perf_recorder *recorder);
void perf_recorder_free(struct perf_recorder *recorder);

#endif
