/* GHC eventlogs. Each event goes to the part that it concerns, which keeps all that it needs of it;
 * nothing looks ahead. Only finish() puts the parts together into a document. */
#include "formats/ghc/eventlog/collector.h"
#include "formats/ghc/eventlog/heap.h"
#include "formats/ghc/eventlog/markers.h"
#include "formats/ghc/eventlog/scheduler.h"
#include "formats/ghc/eventlog/ticks.h"
#include "formats/ghc/eventlog/ticky.h"
#include "formats/ghc/heap/labels.h"
#include "formats/scan/scan.h"

struct reader {
    struct load *load;
    struct runtime *runtime; /* the document's */
    struct cost_centres centres;
    struct info_tables info_tables;
    struct ticks ticks;
    struct logged_ticky ticky;
    struct logged_heap heap;
    struct scheduler scheduler;
    struct collector collector;
    struct markers markers;

    VEC(bool) has_capability; /* by its number */
    bool has_gap, has_shut_down, is_threaded;
    int64_t first_time, last_time;
    struct tally malformed;
};

static bool detect(struct text head)
{
    return text_starts(head, "hdrbhetb");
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

/* Such as "GHC-9.6.6 rts_thr_p". */
static void read_runtime_name(struct reader *reader, struct text name)
{
    document_state(reader->load->document, "runtime", name);
    reader->is_threaded = text_find(name, "_thr");
}

static void note_capability(struct reader *reader, uint64_t capability)
{
    if (capability == NO_CAPABILITY)
        return;

    vec_extend(&reader->has_capability, capability + 1);
    reader->has_capability.at[capability] = true;
}

static void read_gap(struct reader *reader, struct event *event)
{
    reader->has_gap = true;
    scheduler_break_off(&reader->scheduler, event->capability);
    collector_break_off(&reader->collector, event->capability);

    /* A census that is still being written is no damage. */
    if (reader->load->input->status->is_growing)
        censuses_drop(&reader->heap.censuses);
    logged_heap_read(&reader->heap, event);
}

static void dispatch(struct reader *reader, struct event *event)
{
    struct bytes *payload = &event->payload;
    switch (event->type) {
    case EVENT_CREATE_THREAD:
    case EVENT_RUN_THREAD:
    case EVENT_STOP_THREAD:
    case EVENT_WAKE_THREAD:
    case EVENT_THREAD_LABEL:
        scheduler_read(&reader->scheduler, event);
        break;
    case EVENT_TIME_SAMPLE:
        ticks_read_sample(&reader->ticks, event, &reader->centres);
        break;
    case EVENT_TIME_PROFILE:
        ticks_read_interval(&reader->ticks, payload, reader->load->document);
        break;
    case EVENT_COST_CENTRE:
        cost_centres_define(&reader->centres, payload);
        ticks_forget_ids(&reader->ticks);
        break;
    case EVENT_INFO_TABLE:
        info_tables_define(&reader->info_tables, payload);
        break;
    case EVENT_TICKY_COUNTER:
    case EVENT_TICKY_SAMPLE:
        logged_ticky_read(&reader->ticky, event);
        break;
    case EVENT_USER_MESSAGE:
    case EVENT_USER_MARKER:
        markers_read(&reader->markers, event,
                     scheduler_current_thread(&reader->scheduler, event->capability));
        break;
    case EVENT_BLOCK:
        note_capability(reader, event->capability);
        break;
    case EVENT_CREATE_CAPABILITY:
        note_capability(reader, bytes_big_endian(payload, 2));
        break;
    case EVENT_START_UP:
        reader->runtime->has_start_up = true;
        break;
    case EVENT_SHUT_DOWN:
        reader->has_shut_down = true;
        break;
    case EVENT_RUNTIME:
        read_runtime_name(reader, take_process_text(payload));
        break;
    case EVENT_ARGUMENTS:
        read_arguments(reader->load->document, take_process_text(payload));
        break;
    default:
        collector_read(&reader->collector, event);
        logged_heap_read(&reader->heap, event);
        break;
    }
}

static void read_event(struct reader *reader, struct event *event)
{
    if (event->type == EVENT_GAP) {
        read_gap(reader, event);
        return;
    }

    dispatch(reader, event);
    if (event->payload.failed)
        tally_add(&reader->malformed, AT_BYTE(event->offset));
    reader->first_time = MIN(reader->first_time, event->nanoseconds);
    reader->last_time = MAX(reader->last_time, event->nanoseconds);
}

static bool read_events(struct reader *reader)
{
    struct event_stream stream;
    const bool opened = event_stream_open(&stream, reader->load);
    reader->collector.logs_statistics = event_stream_declares(&stream, EVENT_GC_STATISTICS);

    for (struct event event; opened && event_stream_next(&stream, &event);)
        read_event(reader, &event);
    event_stream_close(&stream);
    return opened;
}

/* NULL if the run asked for no profile. To be freed. */
static char *why_profile_is_empty(struct reader *reader)
{
    const struct document *document = reader->load->document;
    if (document->heap.censuses.count) {
        if (!reader->heap.requested)
            selectors_of_run(&reader->heap.selectors, document);
        return censuses_explain_absence(document->heap.censuses.count,
                                        buffer_text(&reader->heap.selectors));
    }
    if (reader->ticky.counters.all.count)
        return text_copy(TEXT("the run ended before its first ticky sample; run for longer, or "
                              "sample more often with +RTS -i0.01"));
    if (!reader->ticks.requested && !reader->heap.requested)
        return NULL;

    if (reader->has_gap)
        return text_copy(TEXT("the eventlog is cut off or damaged before any sample or census; let "
                              "the program exit, as it writes events in batches"));
    return text_copy(TEXT("the run ended before its first sample or census; run for longer, or "
                          "sample more often with +RTS -V0.0001 (time, -p) or -i0.01 (heap, -h)"));
}

static void explain_absence(struct reader *reader)
{
    char *reason = why_profile_is_empty(reader);
    if (reason)
        load_note_at(reader->load, WHOLE_FILE, "%s", reason);
    free(reason);
}

/* The runtime skips the events of its shut-down if a foreign call is still under way. */
static bool has_exited(const struct reader *reader)
{
    return reader->has_shut_down ||
           (!reader->has_gap && collector_exit_time(&reader->collector) != NO_TIME);
}

/* The clock of a log that was restarted, or of a forked child, does not start at 0. */
static struct time_range find_run(const struct reader *reader)
{
    struct time_range run = {0, reader->last_time};
    if (!reader->runtime->has_start_up)
        run.start = MIN(reader->first_time, reader->last_time);

    const int64_t exit_time = collector_exit_time(&reader->collector);
    if (has_exited(reader) && exit_time != NO_TIME)
        run.end = exit_time;
    return run;
}

static void finish_runtime(struct reader *reader)
{
    struct document *document = reader->load->document;
    struct runtime *runtime = reader->runtime;
    for (uint32_t number = 0; number < reader->has_capability.count; number++)
        if (reader->has_capability.at[number])
            vec_push(&runtime->capabilities, number);

    runtime->run = find_run(reader);
    document->tracks.extent = (struct time_range){runtime->run.start, reader->last_time + 1};
    document_state_number(document, "elapsed_nanoseconds", runtime->run.end - runtime->run.start);

    scheduler_finish(&reader->scheduler, &document->tracks);
    collector_finish(&reader->collector, &document->tracks);
    markers_finish(&reader->markers, document->tracks.extent, &document->tracks);

    const bool is_threaded = reader->is_threaded || reader->collector.has_requests;
    scheduler_find_program(&reader->scheduler, is_threaded, has_exited(reader));
}

static bool finish(struct reader *reader)
{
    struct load *load = reader->load;
    tally_warn(&reader->malformed, load, "left out", "damaged event", "of the profile");
    if (!logged_heap_finish(&reader->heap, &reader->centres, &reader->info_tables, load))
        return false;
    cost_centres_warn(&reader->centres, load);
    finish_runtime(reader);

    if (!ticks_are_empty(&reader->ticks)) {
        if (reader->ticky.has_samples)
            load_note_at(load, WHOLE_FILE,
                         "the time profile is shown; for the ticky counters, run without +RTS -p");
        return ticks_finish(&reader->ticks, reader->runtime, load);
    }
    if (reader->ticky.has_samples)
        return logged_ticky_finish(&reader->ticky, &reader->info_tables, load);

    if (!load->document->heap.breakdown && !load->document->why_quiet)
        explain_absence(reader);
    return true;
}

static void free_reader(struct reader *reader)
{
    id_table_free(&reader->centres.by_id);
    info_tables_free(&reader->info_tables);
    ticks_free(&reader->ticks);
    logged_ticky_free(&reader->ticky);
    logged_heap_free(&reader->heap);
    scheduler_free(&reader->scheduler);
    collector_free(&reader->collector);
    markers_free(&reader->markers);
    vec_free(&reader->has_capability);
}

static bool read_eventlog(struct load *load)
{
    struct runtime *runtime = memory_zeroed(1, sizeof *runtime);
    load->document->runtime = runtime;

    struct reader reader = {
        .load = load,
        .runtime = runtime,
        .centres = {.functions = load->functions, .main = main_cost_centre(load->functions)},
        .heap.censuses.heap = &load->document->heap,
        .scheduler.runtime = runtime,
        .collector.runtime = runtime,
        .first_time = INT64_MAX};
    ticks_start(&reader.ticks, load->functions);
    logged_ticky_start(&reader.ticky, load->functions);

    const bool loaded = read_events(&reader) && finish(&reader);
    free_reader(&reader);
    return loaded;
}

const struct format ghc_eventlog_format = {
    .name = "ghc-eventlog", .description = "GHC eventlog", .detect = detect, .read = read_eventlog};
