/* Reads a trace's JSON: its lists of events and samples, and its stack frames. */
#include "formats/trace/lister.h"

struct reader {
    struct json json;
    struct json_ahead *ahead;
    struct event_reader events;
    struct v8_reader v8;
    struct lister lister;
};

/* From a string of the run to the same one of the trace. */
static inline uint32_t adopt_string(struct reader *reader, const struct json_run *run,
                                    uint32_t string)
{
    if (string == NO_ID)
        return NO_ID;
    if (run->string_ids[string] == NO_ID)
        run->string_ids[string] = interner_add(reader->events.strings, run->strings[string]);
    return run->string_ids[string];
}

static inline trace_id adopt_id(struct reader *reader, const struct json_run *run, trace_id id)
{
    if (id >= FIRST_HEX_ID)
        return id;
    return FIRST_STRING_ID + adopt_string(reader, run, (uint32_t)(id - FIRST_STRING_ID));
}

typedef void event_adder(struct lister *lister, const struct event *event);

/* Adds the events that have been scanned from the cursor on, if any. */
static void take_scanned(struct reader *reader, event_adder *add)
{
    for (struct json_run run; json_ahead_find(reader->ahead, &run);
         json_ahead_pass(reader->ahead)) {
        const struct event *events = run.items;
        for (size_t i = 0; i < run.count; i++) {
            struct event event = events[i];
            event.name = adopt_string(reader, &run, event.name);
            event.category = adopt_string(reader, &run, event.category);
            event.detail = adopt_string(reader, &run, event.detail);
            event.given_name = adopt_string(reader, &run, event.given_name);
            event.process = adopt_id(reader, &run, event.process);
            event.thread = adopt_id(reader, &run, event.thread);
            event.id = adopt_id(reader, &run, event.id);
            add(&reader->lister, &event);
        }
    }
}

/* A bare list need not be closed, so that a program can write it until it is killed. */
static void read_events(struct reader *reader, bool may_stay_open)
{
    struct json *json = &reader->json;
    json_open(json, '[');

    for (struct event event;;) {
        take_scanned(reader, lister_add_event);
        json_take(json, ',');
        if (may_stay_open && json_peek(json) == '\0' && input_unread(json->input).length == 0)
            return;
        if (!event_read(&reader->events, &event))
            return;
        lister_add_event(&reader->lister, &event);
    }
}

static void read_stack_frame(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct event frame = NO_EVENT;
    frame.id = event_id_of(reader->events.strings, key);
    trace_id parent = 0;
    bool has_parent = false;

    json_open(json, '{');
    while (json_next_key(json, &key)) {
        if (text_is(key, "name")) {
            frame.name = event_read_name(&reader->events);
        } else if (text_is(key, "category")) {
            frame.category = event_read_name(&reader->events);
        } else if (!text_is(key, "parent")) {
            json_skip(json);
        } else if (!json_take_null(json)) {
            parent = event_read_id(&reader->events);
            has_parent = true;
        }
    }

    if (!json->failed)
        lister_add_stack_frame(&reader->lister, &frame, has_parent ? &parent : NULL);
}

/* These have an event's keys. */
static void read_samples(struct reader *reader)
{
    if (json_open_if_any(&reader->json, '['))
        for (struct event sample; event_read(&reader->events, &sample);) {
            lister_add_sample(&reader->lister, &sample);
            take_scanned(reader, lister_add_sample);
        }
}

static void read_object(struct reader *reader)
{
    struct json *json = &reader->json;
    json_open(json, '{');

    for (struct text key; json_next_key(json, &key);) {
        if (text_is(key, "traceEvents"))
            read_events(reader, false);
        else if (text_is(key, "samples"))
            read_samples(reader);
        else if (!text_is(key, "stackFrames"))
            json_skip(json);
        else if (json_open_if_any(json, '{'))
            while (json_next_key(json, &key))
                read_stack_frame(reader, key);
    }
}

void trace_read(struct trace *trace, struct load *load)
{
    struct reader reader;
    lister_start(&reader.lister, trace, load);
    reader.v8 = (struct v8_reader){.json = &reader.json, .frames.functions = load->functions};
    reader.events = (struct event_reader){.json = &reader.json,
                                          .strings = &trace->strings,
                                          .v8 = &reader.v8,
                                          .chunk = &reader.lister.chunk};

    json_start_document(&reader.json, load->input);
    reader.ahead = json_ahead_open(&reader.json, &event_scanner);
    if (json_peek(&reader.json) == '[')
        read_events(&reader, true);
    else
        read_object(&reader);
    json_ahead_close(reader.ahead);

    trace->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    lister_finish(&reader.lister);
    json_stop(&reader.json);
    event_reader_free(&reader.events);
    v8_reader_free(&reader.v8);
}
