/* The stretches of a trace that a user can name in --during. */
#include "formats/trace/trace.h"

struct span_list {
    struct load *load;
    int64_t origin;
};

static void add_span(const struct span_list *list, function_id function, struct time_range range)
{
    if (time_range_is_empty(range))
        return;

    range.start = saturating_add(range.start, -list->origin);
    range.end = saturating_add(range.end, -list->origin);
    tracks_add_span(&list->load->document->tracks, function_name(list->load->functions, function),
                    range);
}

/* Events of one key may nest, so each beginning remembers the one that was open before it. */
static void add_async_spans(const struct span_list *list, const edge_vec *edges)
{
    struct keyed *order = edges_by_time(edges);
    uint32_t *latest = ids_unset(edges->count); /* by key */
    uint32_t *before = ids_unset(edges->count); /* by edge */

    for (size_t i = 0; i < edges->count; i++) {
        const uint32_t index = order[i].id;
        const struct edge *edge = &edges->at[index];
        uint32_t *open = &latest[edge->partner];

        if (!edge->is_end) {
            before[index] = *open;
            *open = index;
        } else if (*open != NO_ID) {
            add_span(list, edge->function, (struct time_range){edges->at[*open].time, edge->time});
            *open = before[*open];
        }
    }

    free(before);
    free(latest);
    free(order);
}

struct occurrences {
    int64_t count, nanoseconds;
    bool is_on_sampled_thread;
};

/* To be freed. */
static struct occurrences *count_occurrences(const struct trace *trace, uint32_t function_count)
{
    struct occurrences *all = memory_zeroed(function_count, sizeof *all);
    for (size_t i = 0; i < trace->threads.count; i++) {
        const struct trace_thread *thread = &trace->threads.at[i];

        for (size_t j = 0; j < thread->slices.count; j++) {
            const struct slice *slice = &thread->slices.at[j];
            struct occurrences *each = &all[slice->function];
            const int64_t length = saturating_add(slice->range.end, -slice->range.start);
            each->count++;
            each->nanoseconds = saturating_add(each->nanoseconds, length);
            each->is_on_sampled_thread |= thread->is_sampled;
        }
    }
    return all;
}

/* All the events of a name are spans or none is, so that --during misses none. */
void trace_add_spans(const struct trace *trace, int64_t origin, struct load *load)
{
    enum { MOST_PHASES = 100 };
    const struct span_list list = {load, origin};
    add_async_spans(&list, &trace->async_edges);

    struct occurrences *all = count_occurrences(trace, functions_count(load->functions));
    const int64_t shortest_phase = saturating_add(trace->end, -origin) / MOST_PHASES;

    for (size_t i = 0; i < trace->threads.count; i++) {
        const struct trace_thread *thread = &trace->threads.at[i];

        for (size_t j = 0; j < thread->slices.count; j++) {
            const struct slice *slice = &thread->slices.at[j];
            const struct occurrences *each = &all[slice->function];
            if (each->is_on_sampled_thread ||
                each->nanoseconds >= saturating_multiply(shortest_phase, each->count))
                add_span(&list, slice->function, slice->range);
        }
    }
    free(all);
}
