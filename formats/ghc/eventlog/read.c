/* GHC eventlogs: the time samples and the facts of the run. heap.c takes the censuses. */
#include "formats/ghc/eventlog/heap.h"
#include "formats/ghc/eventlog/tick_meter.h"
#include "formats/ghc/heap/labels.h"
#include "formats/scan/scan.h"
#include "model/builder.h"

#include <inttypes.h>

enum { TIME_METRIC = 0 };

struct reader {
    struct load *load;
    struct cost_centres centres;
    struct logged_heap heap;
    struct info_tables info_tables;
    struct tick_meter ticks;
    struct builder builder;
    struct map threads; /* by capability */
    bool time_requested, has_gap;
    bool has_start_up; /* the log began with its program */
    int64_t first_time, last_time;
    struct tally malformed;
};

static bool detect(struct text head)
{
    return text_starts(head, "hdrbhetb");
}

static uint32_t thread_of(struct reader *reader, uint64_t capability)
{
    uint32_t thread = map_get(&reader->threads, capability);
    if (thread == NO_ID) {
        char *name = string_printf("capability %" PRIu64, capability);
        thread = builder_thread(&reader->builder, text_of(name));
        map_set(&reader->threads, capability, thread);
        free(name);
    }
    return thread;
}

static void read_time_sample(struct reader *reader, struct event *event)
{
    struct builder *builder = &reader->builder;
    struct bytes *payload = &event->payload;
    const uint64_t capability = bytes_big_endian(payload, 4);
    const uint64_t tick = bytes_big_endian(payload, 8);
    const struct text ids = take_logged_ids(payload);
    if (payload->failed)
        return;
    if (!reader->time_requested)
        tick_meter_add(&reader->ticks, tick, event->nanoseconds);
    struct logged_stack stack;
    cost_centres_resolve(&reader->centres, ids, &stack);
    if (stack.is_cut)
        metrics_mark_estimated(&builder->metrics, ACCURACY_TOTALS_ESTIMATED,
                               STACKS_CUT_BY_EVENTLOG " +RTS -pj keeps whole stacks.");
    builder_add_in_thread(builder, thread_of(reader, capability),
                          builder_stack(builder, stack.frames, stack.depth), TIME_METRIC, 1);
}

static void read_tick_interval(struct reader *reader, struct bytes *payload)
{
    const uint64_t nanoseconds = bytes_big_endian(payload, 8);
    if (nanoseconds > INT64_MAX)
        bytes_fail(payload);
    if (payload->failed)
        return;
    reader->time_requested = true;
    reader->builder.metrics.at[TIME_METRIC].nanoseconds = (int64_t)nanoseconds;
    document_state_number(reader->load->document, "tick_nanoseconds", (int64_t)nanoseconds);
}

/* What follows the number of the capability set. */
static struct text take_process_text(struct bytes *payload)
{
    bytes_take(payload, 4);
    return bytes_take(payload, bytes_left(payload));
}

static void read_arguments(struct document *document, struct text arguments)
{
    const struct text program = text_take_until(&arguments, '\0');
    struct buffer command = {0};
    buffer_add(&command, program);
    while (arguments.length) {
        buffer_add_byte(&command, ' ');
        buffer_add(&command, text_take_until(&arguments, '\0'));
    }
    document_state(document, "program", path_base_name(program));
    document_state(document, "command", buffer_text(&command));
    vec_free(&command);
}

static void read_event(struct reader *reader, struct event *event)
{
    struct document *document = reader->load->document;
    if (event->type == EVENT_TIME_SAMPLE)
        read_time_sample(reader, event);
    else if (event->type == EVENT_COST_CENTRE)
        cost_centres_define(&reader->centres, &event->payload);
    else if (event->type == EVENT_TIME_PROFILE)
        read_tick_interval(reader, &event->payload);
    else if (event->type == EVENT_INFO_TABLE)
        info_tables_define(&reader->info_tables, &event->payload);
    else if (event->type == EVENT_CAPABILITY_SET)
        reader->has_start_up = true;
    else if (event->type == EVENT_RUNTIME)
        document_state(document, "runtime", take_process_text(&event->payload));
    else if (event->type == EVENT_ARGUMENTS)
        read_arguments(document, take_process_text(&event->payload));
    else
        logged_heap_read(&reader->heap, event);
    if (event->payload.failed)
        tally_add(&reader->malformed, AT_BYTE(event->offset));
    reader->has_gap |= event->type == EVENT_GAP;
    if (event->type != EVENT_GAP)
        reader->first_time = MIN(reader->first_time, event->nanoseconds);
    reader->last_time = MAX(reader->last_time, event->nanoseconds);
}

static bool read_events(struct reader *reader)
{
    struct event_stream stream;
    const bool opened = event_stream_open(&stream, reader->load);
    for (struct event event; opened && event_stream_next(&stream, &event);)
        read_event(reader, &event);
    event_stream_close(&stream);
    tally_warn(&reader->malformed, reader->load, "left out", "damaged event", "of the profile");
    return opened;
}

static const char *why_no_profile(const struct reader *reader)
{
    if (reader->has_gap)
        return "the eventlog is cut off or damaged before any sample or census; run with "
               "+RTS -l -p or -l -hT, and let the program exit, as it writes events in batches";
    if (reader->time_requested || reader->heap.requested)
        return "the run ended before its first sample or census; run for longer, or sample more "
               "often with +RTS -V0.0001 (time, -p) or -i0.01 (heap, -h)";
    return "this eventlog holds no profile; build with -prof and run with +RTS -l -p for time or "
           "+RTS -l -hc for the heap (-l -hT needs no profiling build)";
}

static bool fail_for_no_profile(struct reader *reader)
{
    struct load *load = reader->load;
    const size_t taken = load->document->heap.censuses.count;
    if (taken == 0)
        return load_fail_at(load, WHOLE_FILE, "%s", why_no_profile(reader));

    if (!reader->heap.requested)
        selectors_of_run(&reader->heap.selectors, load->document);
    char *reason = censuses_explain_absence(taken, buffer_text(&reader->heap.selectors));
    load_fail_at(load, WHOLE_FILE, "%s", reason);
    free(reason);
    return false;
}

static void state_measured_tick(struct reader *reader)
{
    const int64_t nanoseconds = tick_meter_interval(&reader->ticks);
    if (nanoseconds == 0)
        return;

    reader->builder.metrics.at[TIME_METRIC].nanoseconds = nanoseconds;
    document_state_number(reader->load->document, "tick_nanoseconds", nanoseconds);
    document_state(reader->load->document, "tick_source", TEXT("measured between the samples"));
}

static bool finish(struct reader *reader)
{
    struct load *load = reader->load;
    struct document *document = load->document;
    if (!logged_heap_finish(&reader->heap, &reader->centres, &reader->info_tables, load))
        return false;
    cost_centres_warn(&reader->centres, load);
    const int64_t start = reader->has_start_up ? 0 : MIN(reader->first_time, reader->last_time);
    document_state_number(document, "elapsed_nanoseconds", reader->last_time - start);
    if (reader->builder.count == 0)
        return document->heap.breakdown || fail_for_no_profile(reader);
    if (!reader->time_requested)
        state_measured_tick(reader);
    document_state_number(document, "processors", (int64_t)reader->threads.count);
    document->covers = WITH_BUILTINS;
    document->profile = builder_finish(&reader->builder, load->error);
    return document->profile != NULL;
}

static bool read_eventlog(struct load *load)
{
    struct reader reader = {
        .load = load,
        .first_time = INT64_MAX,
        .centres = {.functions = load->functions, .main = main_cost_centre(load->functions)},
        .heap.censuses.heap = &load->document->heap};
    builder_start(&reader.builder, load->functions, NULL);
    builder_add_metric(&reader.builder,
                       &(struct metric){.name = "time", .unit = "ticks", .per_sample = 1});
    const bool loaded = read_events(&reader) && finish(&reader);
    builder_discard(&reader.builder);
    map_free(&reader.threads);
    logged_heap_free(&reader.heap);
    info_tables_free(&reader.info_tables);
    id_table_free(&reader.centres.by_id);
    return loaded;
}

const struct format ghc_eventlog_format = {
    .name = "ghc-eventlog", .description = "GHC eventlog", .detect = detect, .read = read_eventlog};
