#include "formats/perf/events.h"

#include "names/perf_event.h"

static metric_id add_metric(struct perf_events *events, const struct metric *metric)
{
    if (events->metrics.count == METRIC_LIMIT)
        return NO_ID;

    const metric_id id = events->metrics.count++;
    events->metrics.at[id] = *metric;
    events->sum[id] = NO_ID;
    return id;
}

static metric_id sum_of_kinds(struct perf_events *events, struct functions *functions,
                              const struct metric *part)
{
    /* A raw event, such as event=0x3c, means something else on each kind of core. */
    const struct perf_event_name event = perf_event_name_parse(text_of(part->name));
    if (!perf_event_is_hybrid(&event) || text_find(event.event, "="))
        return NO_ID;

    struct buffer name = {0};
    buffer_add(&name, event.event);
    if (event.modifiers.length)
        buffer_add_byte(&name, ':');
    buffer_add(&name, event.modifiers);

    struct metric sum = *part;
    sum.name = functions_keep(functions, buffer_text(&name));
    vec_free(&name);

    const metric_id known = metrics_find(&events->metrics, text_of(sum.name));
    return known != NO_ID ? known : add_metric(events, &sum);
}

metric_id perf_events_metric(struct perf_events *events, struct functions *functions,
                             struct text name, bool has_period)
{
    const metric_id known = metrics_find(&events->metrics, name);
    if (known != NO_ID || memchr(name.at, '\0', name.length))
        return known;

    struct metric metric = {.name = functions_keep(functions, name),
                            .unit = has_period ? "count" : "samples"};
    const struct perf_event_name event = perf_event_name_parse(name);
    if (has_period && perf_event_is_time(&event)) {
        metric.unit = "nanoseconds";
        metric.nanoseconds = 1;
    }

    /* The sum comes first, so that it is the default even if one kind has all the samples. */
    const metric_id sum = sum_of_kinds(events, functions, &metric);
    const metric_id id = add_metric(events, &metric);
    if (id != NO_ID)
        events->sum[id] = sum;
    return id;
}

void perf_events_count_sample(struct perf_events *events, metric_id metric)
{
    events->all_samples++;
    events->samples[metric]++;
    if (events->sum[metric] != NO_ID)
        events->samples[events->sum[metric]]++;
}

void perf_events_describe(const struct perf_events *events, struct document *document)
{
    struct metrics *metrics = &document->profile->metrics;
    for (metric_id metric = 0; metric < metrics->count; metric++) {
        const int64_t samples = MAX(events->samples[metric], 1);
        const int64_t mean_period = profile_total(document->profile, metric) / samples;
        metrics->at[metric].per_sample = MAX(mean_period, 1);

        if (events->samples[metric] > events->samples[metrics->preferred])
            metrics->preferred = metric;
    }
    document_state_number(document, "samples", events->all_samples);
}
