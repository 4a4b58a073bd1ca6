#include "formats/perf/recorder.h"

void perf_recorder_start(struct perf_recorder *recorder, struct load *load)
{
    *recorder = (struct perf_recorder){.load = load};
    builder_start(&recorder->builder, load->functions, NULL);
    load->document->title = "perf";
}

void perf_recorder_charge(struct perf_recorder *recorder, metric_id metric, int64_t period)
{
    int64_t *values = recorder->waiting[recorder->batch.count].values;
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
                       const struct perf_chain *chain)
{
    const size_t place =
        stack_batch_add_from_leaf(&recorder->batch, chain->functions, chain->depth);

    struct waiting_sample *sample = &recorder->waiting[place];
    sample->time = time_of(recorder, time);
    sample->labels = labels;
    sample->first_frame = (uint32_t)recorder->frames.count;
    sample->depth = chain->frames ? (uint32_t)chain->depth : 0;

    id_vec *frames = &recorder->frames;
    vec_reserve(frames, frames->count + sample->depth + 1); /* so that it is never NULL */
    for (size_t level = sample->depth; level-- > 0;)
        frames->at[frames->count++] = chain->frames[level];

    if (stack_batch_is_full(&recorder->batch))
        perf_recorder_flush(recorder);
}

void perf_recorder_flush(struct perf_recorder *recorder)
{
    struct builder *builder = &recorder->builder;
    const size_t count = stack_batch_build(&recorder->batch, builder);

    for (size_t i = 0; i < count; i++) {
        struct waiting_sample *waiting = &recorder->waiting[i];
        const stack_id stack =
            stacks_add(builder_stacks(builder), recorder->batch.leaf[i],
                       recorder->frames.at + waiting->first_frame, waiting->depth);

        const struct sample sample = {waiting->time, stack, waiting->labels};
        builder_add_sample(builder, sample, waiting->values);
        memset(waiting->values, 0, recorder->events.metrics.count * sizeof *waiting->values);
    }
    recorder->frames.count = 0;
}

bool perf_recorder_finish(struct perf_recorder *recorder)
{
    struct load *load = recorder->load;
    perf_recorder_flush(recorder);
    samples_start_at_zero(builder_samples(&recorder->builder));

    load->document->profile = builder_finish(&recorder->builder, load->error);
    if (!load->document->profile)
        return false;

    perf_events_describe(&recorder->events, load->document);
    return true;
}

void perf_recorder_free(struct perf_recorder *recorder)
{
    builder_discard(&recorder->builder);
    stack_batch_free(&recorder->batch);
    vec_free(&recorder->frames);
}
