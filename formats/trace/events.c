/* Reads a trace's JSON, one event at a time. */
#include "formats/trace/lister.h"

struct reader {
    struct json json;
    struct v8_reader v8;
    struct lister lister;
};

static uint32_t read_name(struct reader *reader)
{
    struct text name;
    if (!json_string_if_any(&reader->json, &name) || name.length == 0)
        return NO_ID;
    return interner_add(&reader->lister.trace->strings, name);
}

/* One file may have both 7 and "7". A number that does not fit counts as a string. */
static struct trace_id id_of(struct reader *reader, struct text written)
{
    struct trace_id id = {0};
    if (!text_to_integer(written, &id.number))
        id = (struct trace_id){interner_add(&reader->lister.trace->strings, written), true};
    return id;
}

static struct trace_id read_unusual_id(struct reader *reader)
{
    struct json *json = &reader->json;
    struct text written = TEXT("");
    const bool is_quoted = json_peek(json) == '"';
    if (!(is_quoted ? json_string(json, &written) : json_extent(json, &written)))
        return (struct trace_id){0};

    const struct trace_id id = id_of(reader, written);
    if (!is_quoted)
        json_skip(json);
    return id;
}

static inline struct trace_id read_id(struct reader *reader)
{
    int64_t number;
    if (json_take_short_integer(&reader->json, &number))
        return (struct trace_id){.number = number};
    return read_unusual_id(reader);
}

/* Some writers quote their times, for readers that have only doubles. */
static bool read_unusual_time(struct json *json, int64_t *time)
{
    if (json_at_number(json))
        return json_scaled(json, FROM_MICROSECONDS, time);

    struct text quoted;
    struct decimal number;
    return json_string_if_any(json, &quoted) && decimal_take(&quoted, &number) &&
           quoted.length == 0 && decimal_scale(number, FROM_MICROSECONDS, time) &&
           *time != INT64_MIN;
}

static inline bool read_time(struct json *json, int64_t *time)
{
    if (!json_take_short_integer(json, time))
        return read_unusual_time(json, time);
    *time *= (int64_t)power_of_ten(FROM_MICROSECONDS);
    return true;
}

static bool read_text(struct json *json, struct buffer *buffer)
{
    if (json_peek(json) == '"')
        return json_string_into(json, buffer);
    json_skip(json);
    return false;
}

static bool read_detail(struct reader *reader)
{
    struct text detail;
    if (!json_string_if_any(&reader->json, &detail))
        return false;

    lister_set_detail(&reader->lister, detail);
    return true;
}

static void read_data(struct reader *reader, struct event *event)
{
    if (!json_open_if_any(&reader->json, '{'))
        return;

    event->has_data = true;
    for (struct text key; json_next_key(&reader->json, &key);)
        v8_read_chunk_field(&reader->v8, &reader->lister.chunk, key);
}

static void read_args(struct reader *reader, struct event *event)
{
    struct json *json = &reader->json;
    if (!json_open_if_any(json, '{'))
        return;

    enum { DETAIL, GIVEN_NAME, DATA, AVERAGE, KEY_COUNT };
    static const struct text keys[KEY_COUNT] = {JSON_KEY("detail"), JSON_KEY("name"),
                                                JSON_KEY("data"), JSON_KEY("avg ms")};

    for (int key; (key = json_next_known_key(json, keys, KEY_COUNT)) >= 0;) {
        if (key == DETAIL) {
            event->has_detail = read_detail(reader);
        } else if (key == GIVEN_NAME) {
            event->has_given_name = read_text(json, &reader->lister.given_name);
        } else if (key == DATA) {
            read_data(reader, event);
        } else {
            event->is_summary |= key == AVERAGE;
            json_skip(json);
        }
    }
}

static void read_scoped_id(struct reader *reader, struct event *event)
{
    if (!json_open_if_any(&reader->json, '{'))
        return;

    for (struct text key; json_next_key(&reader->json, &key);) {
        event->id_is_global = text_is(key, "global");
        event->id = read_id(reader);
    }
}

static char read_phase(struct json *json)
{
    const char *at = json->input->at;
    if (at[0] == '"' && is_letter_or_digit(at[1]) && at[2] == '"') {
        json->input->at += 3;
        return at[1];
    }

    struct text phase;
    if (json_string_if_any(json, &phase) && phase.length == 1)
        return *phase.at;
    return '\0';
}

enum { PID, TID, TS, PH, DUR, NAME, ARGS, CAT, TTS, TDUR, ID, ID2, SF, EVENT_KEY_COUNT };

static const struct text event_keys[EVENT_KEY_COUNT] = {
    [PID] = JSON_KEY("pid"),   [TID] = JSON_KEY("tid"), [TS] = JSON_KEY("ts"),
    [PH] = JSON_KEY("ph"),     [DUR] = JSON_KEY("dur"), [NAME] = JSON_KEY("name"),
    [ARGS] = JSON_KEY("args"), [CAT] = JSON_KEY("cat"), [TTS] = JSON_KEY("tts"),
    [TDUR] = JSON_KEY("tdur"), [ID] = JSON_KEY("id"),   [ID2] = JSON_KEY("id2"),
    [SF] = JSON_KEY("sf")};

/* False after the last. */
static inline bool read_event_field(struct reader *reader, struct event *event)
{
    struct json *json = &reader->json;
    switch (json_next_known_key(json, event_keys, EVENT_KEY_COUNT)) {
    case -1:
        return false;
    case PID:
        event->process = read_id(reader);
        break;
    case TID:
        event->thread = read_id(reader);
        break;
    case TS:
        event->has_time = read_time(json, &event->time);
        break;
    case PH:
        event->phase = read_phase(json);
        break;
    case DUR:
        read_time(json, &event->duration);
        break;
    case NAME:
        event->name = read_name(reader);
        break;
    case ARGS:
        read_args(reader, event);
        break;
    case CAT:
        event->category = read_name(reader);
        break;
    case ID:
    case SF:
        event->id = read_id(reader);
        break;
    case ID2:
        read_scoped_id(reader, event);
        break;
    default:
        json_skip(json);
    }
    return true;
}

/* False at the end of the list, and if the JSON goes wrong. */
static bool read_event(struct reader *reader, struct event *event)
{
    struct json *json = &reader->json;
    *event = (struct event){.name = NO_ID, .category = NO_ID};
    if (!json_next_item(json))
        return false;

    if (json_open_if_any(json, '{'))
        while (read_event_field(reader, event))
            continue;
    return !json->failed;
}

/* A bare list need not be closed, so that a program can write it until it is killed. */
static void read_events(struct reader *reader, bool may_stay_open)
{
    struct json *json = &reader->json;
    json_open(json, '[');

    for (struct event event;;) {
        json_take(json, ',');
        if (may_stay_open && json_peek(json) == '\0' && input_unread(json->input).length == 0)
            return;
        if (!read_event(reader, &event))
            return;
        lister_add_event(&reader->lister, &event);
    }
}

static void read_stack_frame(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct event frame = {.name = NO_ID, .category = NO_ID, .id = id_of(reader, key)};
    struct trace_id parent = {0};
    bool has_parent = false;

    json_open(json, '{');
    while (json_next_key(json, &key)) {
        if (text_is(key, "name")) {
            frame.name = read_name(reader);
        } else if (text_is(key, "category")) {
            frame.category = read_name(reader);
        } else if (!text_is(key, "parent")) {
            json_skip(json);
        } else if (!json_take_null(json)) {
            parent = read_id(reader);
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
        for (struct event sample; read_event(reader, &sample);)
            lister_add_sample(&reader->lister, &sample);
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

    json_start_document(&reader.json, load->input);
    if (json_peek(&reader.json) == '[')
        read_events(&reader, true);
    else
        read_object(&reader);

    trace->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    lister_finish(&reader.lister);
    json_stop(&reader.json);
    v8_reader_free(&reader.v8);
}
