#include "formats/perf/recorder.h"

#include "model/stack_tree.h"

void perf_recorder_start(struct perf_recorder *recorder, struct load *load)
{
    *recorder = (struct perf_recorder){.load = load};
    builder_start(&recorder->builder, load->functions, NULL);
    load->document->title = "perf";
}

frame_id perf_recorder_frame(struct perf_recorder *recorder, function_id function,
                             const struct frame *frame)
{
    vec_push(&recorder->function_of_frame, function);
    return stacks_append_frame(builder_stacks(&recorder->builder), frame);
}

void perf_recorder_reserve_frames(struct perf_recorder *recorder, size_t count)
{
    vec_extend(&recorder->function_of_frame, count);
    vec_extend(&builder_stacks(&recorder->builder)->frames, count);
}

void perf_recorder_set_frame(struct perf_recorder *recorder, frame_id id, function_id function,
                             const struct frame *frame)
{
    recorder->function_of_frame.at[id] = function;
    builder_stacks(&recorder->builder)->frames.at[id] = *frame;
}

void perf_recorder_charge(struct perf_recorder *recorder, metric_id metric, int64_t period)
{
    int64_t *values = recorder->values;
    values[metric] = saturating_add(values[metric], period);

    const metric_id sum = recorder->events.sum[metric];
    if (sum != NO_ID)
        values[sum] = saturating_add(values[sum], period);
    perf_events_count_sample(&recorder->events, metric);
}

static int64_t time_of(struct perf_recorder *recorder, uint64_t time)
{
    if (time == PERF_NO_TIME)
        return NO_TIME;

    /* The sums that --off-cpu writes at the end are dated five centuries ahead. */
    if (time > INT64_MAX)
        return recorder->latest_time;

    recorder->latest_time = MAX(recorder->latest_time, (int64_t)time);
    return (int64_t)time;
}

void perf_recorder_add(struct perf_recorder *recorder, uint64_t time, label_set labels,
                       stack_id stack)
{
    const metric_id metric_count = recorder->events.metrics.count;
    const struct sample sample = {time_of(recorder, time), stack, labels};
    samples_add(builder_samples(&recorder->builder), sample, recorder->values, metric_count);
    memset(recorder->values, 0, metric_count * sizeof *recorder->values);
}

bool perf_recorder_finish(struct perf_recorder *recorder)
{
    struct load *load = recorder->load;
    struct builder *builder = &recorder->builder;
    samples_start_at_zero(builder_samples(builder));
    stack_tree_build(builder, recorder->function_of_frame.at);

    load->document->profile =
        builder_finish_samples(builder, &recorder->events.metrics, load->error);
    if (!load->document->profile)
        return false;

    perf_events_describe(&recorder->events, load->document);
    return true;
}

void perf_recorder_free(struct perf_recorder *recorder)
{
    builder_discard(&recorder->builder);
    vec_free(&recorder->function_of_frame);
}
