/* Reads a trace's JSON, and lists each event where it belongs. */
#include "formats/scan/scan.h"
#include "formats/trace/trace.h"

/* The keys of an event come in any order, so all that may matter is held until it ends. */
struct event {
    char phase;
    uint32_t name, category; /* in the trace's strings, or NO_ID */
    struct trace_id process, thread, id;
    int64_t time, duration;
    bool has_time, id_is_global;

    /* From its "args". */
    bool has_detail, has_given_name, has_data;
    bool is_summary; /* LLVM's sum of all the events of one name, on a thread that never ran */
};

struct reader {
    struct json json;
    struct load *load;
    struct trace *trace;
    struct v8_reader v8;

    /* What does not fit in a struct event. */
    struct buffer detail, given_name;
    struct v8_recording chunk;

    uint32_t last_thread;
    struct map functions; /* by name and category */
    struct interner async_keys;
    struct tally unusable;
};

uint32_t trace_thread(struct trace *trace, struct trace_id process, struct trace_id id)
{
    const struct trace_id key[] = {process, id};
    const uint32_t index =
        interner_add(&trace->thread_keys, (struct text){(const char *)key, sizeof key});
    if (index == trace->threads.count)
        vec_push(&trace->threads,
                 (struct trace_thread){.process = process, .id = id, .samples.end = UNSTATED});
    return index;
}

static bool same_id(struct trace_id a, struct trace_id b)
{
    return a.number == b.number && a.is_string == b.is_string;
}

static struct trace_thread *thread_of(struct reader *reader, const struct event *event)
{
    struct trace *trace = reader->trace;
    const uint32_t last = reader->last_thread;
    if (last == NO_ID || !same_id(trace->threads.at[last].id, event->thread) ||
        !same_id(trace->threads.at[last].process, event->process))
        reader->last_thread = trace_thread(trace, event->process, event->thread);
    return &trace->threads.at[reader->last_thread];
}

static struct text string_at(const struct reader *reader, uint32_t string)
{
    return string == NO_ID ? TEXT("") : reader->trace->strings.texts.at[string];
}

static uint32_t read_name(struct reader *reader)
{
    struct text name;
    if (!json_string_if_any(&reader->json, &name) || name.length == 0)
        return NO_ID;
    return interner_add(&reader->trace->strings, name);
}

/* One file may have both 7 and "7". A number that does not fit counts as a string. */
static struct trace_id read_unusual_id(struct reader *reader)
{
    struct json *json = &reader->json;
    struct text written = TEXT("");
    const bool is_quoted = json_peek(json) == '"';
    if (!(is_quoted ? json_string(json, &written) : json_extent(json, &written)))
        return (struct trace_id){0};

    struct trace_id id = {0};
    if (!text_to_integer(written, &id.number))
        id = (struct trace_id){interner_add(&reader->trace->strings, written), true};
    if (!is_quoted)
        json_skip(json);
    return id;
}

static inline struct trace_id read_id(struct reader *reader)
{
    struct input *input = reader->json.input;
    json_peek(&reader->json);

    struct text rest = input_unread(input);
    int64_t number;
    if (!text_take_integer(&rest, &number) || (*rest.at != ',' && *rest.at != '}'))
        return read_unusual_id(reader);
    input->at = rest.at;
    return (struct trace_id){.number = number};
}

/* Some writers quote their times, for readers that have only doubles. */
static bool read_time(struct json *json, int64_t *time)
{
    if (json_at_number(json))
        return json_scaled(json, FROM_MICROSECONDS, time);

    struct text quoted;
    struct decimal number;
    return json_string_if_any(json, &quoted) && decimal_take(&quoted, &number) &&
           quoted.length == 0 && decimal_scale(number, FROM_MICROSECONDS, time) &&
           *time != INT64_MIN;
}

static bool read_text(struct json *json, struct buffer *buffer)
{
    if (json_peek(json) == '"')
        return json_string_into(json, buffer);
    json_skip(json);
    return false;
}

static void read_data(struct reader *reader, struct event *event)
{
    if (!json_open_if_any(&reader->json, '{'))
        return;

    event->has_data = true;
    for (struct text key; json_next_key(&reader->json, &key);)
        v8_read_chunk_field(&reader->v8, &reader->chunk, key);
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
            event->has_detail = read_text(json, &reader->detail);
        } else if (key == GIVEN_NAME) {
            event->has_given_name = read_text(json, &reader->given_name);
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

static function_id function_of(struct reader *reader, const struct event *event)
{
    const uint64_t key = map_pair(event->name, event->category);
    function_id id = map_get(&reader->functions, key);
    if (id != NO_ID)
        return id;

    struct function function = {.symbol = string_at(reader, event->name)};
    if (event->name == NO_ID)
        function.symbol = TEXT("(unnamed)");
    if (event->category != event->name)
        function.module = string_at(reader, event->category);

    id = functions_add(reader->load->functions, &function);
    map_set(&reader->functions, key, id);
    return id;
}

static bool is_header(const struct reader *reader, const struct event *event)
{
    return text_is(string_at(reader, event->name), "Source");
}

/* LLVM says "[module]" of each pass that works on the whole file. */
static function_id detail_of(struct reader *reader, const struct event *event)
{
    const struct text detail = buffer_text(&reader->detail);
    if (!event->has_detail || detail.length == 0 || text_is(detail, "[module]"))
        return NO_ID;

    struct function function = {.symbol = detail};
    if (is_header(reader, event))
        function = (struct function){
            .symbol = path_base_name(detail), .module = TEXT("header"), .location = detail};
    else if (text_starts(string_at(reader, event->name), "Instantiate"))
        function.module = TEXT("template");
    return functions_add(reader->load->functions, &function);
}

static uint32_t add_slice(struct reader *reader, const struct event *event, int64_t end)
{
    const struct slice slice = {
        {event->time, end}, function_of(reader, event), detail_of(reader, event)};
    struct trace_thread *thread = thread_of(reader, event);
    return (uint32_t)vec_push(&thread->slices, slice);
}

static void add_whole(struct reader *reader, const struct event *event)
{
    if (event->is_summary && text_starts(string_at(reader, event->name), "Total "))
        return;

    const int64_t end = saturating_add(event->time, event->duration);
    add_slice(reader, event, end);
    reader->trace->end = MAX(reader->trace->end, end);
}

static void add_edge(struct reader *reader, const struct event *event)
{
    struct edge edge = {.time = event->time, .function = NO_ID, .is_end = event->phase == 'E'};
    if (event->name != NO_ID)
        edge.function = function_of(reader, event);
    if (!edge.is_end)
        edge.partner = add_slice(reader, event, INT64_MAX);

    struct trace_thread *thread = thread_of(reader, event);
    vec_push(&thread->edges, edge);
    reader->trace->end = MAX(reader->trace->end, event->time);
}

/* From version 19 clang writes each header as an asynchronous pair, the end right after the
 * beginning, although it is a part of its thread's work like any other. */
static void add_header_edge(struct reader *reader, const struct event *event)
{
    if (event->phase == 'b') {
        add_slice(reader, event, event->time);
        return;
    }

    struct trace_thread *thread = thread_of(reader, event);
    struct slice *begun = thread->slices.count ? vec_last(&thread->slices) : NULL;
    if (begun && begun->function == function_of(reader, event) && begun->range.start <= event->time)
        begun->range.end = event->time;
    reader->trace->end = MAX(reader->trace->end, event->time);
}

static void add_async_edge(struct reader *reader, const struct event *event)
{
    if (event->category == event->name && is_header(reader, event)) {
        add_header_edge(reader, event);
        return;
    }

    const function_id function = function_of(reader, event);
    const struct trace_id key[] = {
        event->id_is_global ? NO_THREAD : event->process, event->id, {.number = function}};
    const struct edge edge = {
        .time = event->time,
        .function = function,
        .partner = interner_add(&reader->async_keys, (struct text){(const char *)key, sizeof key}),
        .is_end = event->phase == 'e' || event->phase == 'F'};
    vec_push(&reader->trace->async_edges, edge);
}

/* A profile's chunks come from a thread of their own. The event that starts it is on the thread
 * that was sampled. */
static void add_chunk(struct reader *reader, const struct event *event, bool starts_profile)
{
    struct trace *trace = reader->trace;
    const struct trace_id key[] = {event->process, event->id,
                                   event->phase == 'P' ? NO_THREAD : event->thread};
    const uint32_t index =
        interner_add(&trace->profile_keys, (struct text){(const char *)key, sizeof key});
    const bool is_new = index == trace->profiles.count;
    vec_extend(&trace->profiles, (size_t)index + 1);

    struct trace_profile *profile = &trace->profiles.at[index];
    if (is_new || starts_profile)
        profile->thread = trace_thread(trace, event->process, event->thread);
    v8_recording_append(&profile->recording, &reader->chunk);

    if (is_new)
        profile->first_time = event->time;
}

/* Before 2018 Chrome wrote each profile whole, in an instant event. */
static void add_whole_profile(struct reader *reader, struct event event)
{
    event.id.number = (int64_t)reader->trace->profiles.count;
    add_chunk(reader, &event, true);
}

static void add_metadata(struct reader *reader, const struct event *event)
{
    const struct text kind = string_at(reader, event->name);
    const bool names_process = text_is(kind, "process_name");
    if (!event->has_given_name || !(names_process || text_is(kind, "thread_name")))
        return;

    struct trace *trace = reader->trace;
    const uint32_t name = interner_add(&trace->strings, buffer_text(&reader->given_name));
    const uint32_t thread =
        trace_thread(trace, event->process, names_process ? NO_THREAD : event->thread);
    trace->threads.at[thread].name = string_at(reader, name);
}

static void add_timed_event(struct reader *reader, const struct event *event)
{
    if (!event->has_time || (event->phase == 'X' && event->duration < 0))
        tally_add(&reader->unusable, AT_BYTE(input_offset(reader->json.input)));
    else if (event->phase == 'X')
        add_whole(reader, event);
    else if (event->phase == 'B' || event->phase == 'E')
        add_edge(reader, event);
    else
        add_async_edge(reader, event);
}

static void add_event(struct reader *reader, const struct event *event)
{
    switch (event->phase) {
    case 'X':
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        add_timed_event(reader, event);
        break;
    case 'M':
        add_metadata(reader, event);
        break;
    case 'P':
        if (event->has_data)
            add_chunk(reader, event, text_is(string_at(reader, event->name), "Profile"));
        break;
    default:
        if (reader->chunk.nodes.count)
            add_whole_profile(reader, *event);
    }

    if (event->has_data)
        v8_recording_free(&reader->chunk);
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
        add_event(reader, &event);
    }
}

/* Frames are known by numbers or by strings, and V8's nodes only by numbers. */
static int64_t frame_number(struct trace_id id)
{
    return id.is_string ? INT64_MIN + 1 + id.number : id.number;
}

static void read_stack_frame(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct v8_recording *frames = &reader->trace->stack_frames;
    struct trace_id id = {0};
    if (!text_to_integer(key, &id.number))
        id = (struct trace_id){interner_add(&reader->trace->strings, key), true};

    struct event frame = {.name = NO_ID, .category = NO_ID};
    int64_t parent = UNSTATED;
    json_open(json, '{');
    while (json_next_key(json, &key)) {
        if (text_is(key, "name"))
            frame.name = read_name(reader);
        else if (text_is(key, "category"))
            frame.category = read_name(reader);
        else if (!text_is(key, "parent"))
            json_skip(json);
        else if (!json_take_null(json))
            parent = frame_number(read_id(reader));
    }
    if (json->failed)
        return;

    const struct recorded_node node = {
        .id = frame_number(id), .function = function_of(reader, &frame), .parent = NO_ID};
    const uint32_t index = (uint32_t)vec_push(&frames->nodes, node);
    if (parent != UNSTATED)
        vec_push(&frames->links, (struct link){parent, index, true});
}

/* These have an event's keys, with the stack frame in place of an id. */
static void read_samples(struct reader *reader)
{
    if (!json_open_if_any(&reader->json, '['))
        return;

    for (struct event sample; read_event(reader, &sample);) {
        if (!sample.has_time) {
            tally_add(&reader->unusable, AT_BYTE(input_offset(reader->json.input)));
            continue;
        }

        struct v8_samples *samples = &thread_of(reader, &sample)->samples;
        vec_push(&samples->nodes, frame_number(sample.id));
        vec_push(&samples->times, sample.time);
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
    *trace = (struct trace){.end = -INT64_MAX};
    struct reader reader = {.load = load, .trace = trace, .last_thread = NO_ID};
    reader.v8 = (struct v8_reader){.json = &reader.json, .frames.functions = load->functions};

    json_start_document(&reader.json, load->input);
    if (json_peek(&reader.json) == '[')
        read_events(&reader, true);
    else
        read_object(&reader);

    trace->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    tally_warn(&reader.unusable, load, "skipped", "event", "with no time or a negative length");

    json_stop(&reader.json);
    v8_reader_free(&reader.v8);
    v8_recording_free(&reader.chunk);
    vec_free(&reader.detail);
    vec_free(&reader.given_name);
    map_free(&reader.functions);
    interner_free(&reader.async_keys);
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->threads.count; i++) {
        struct trace_thread *thread = &trace->threads.at[i];
        vec_free(&thread->slices);
        vec_free(&thread->edges);
        vec_free(&thread->samples.nodes);
        vec_free(&thread->samples.times);
    }
    for (size_t i = 0; i < trace->profiles.count; i++)
        v8_recording_free(&trace->profiles.at[i].recording);

    interner_free(&trace->strings);
    interner_free(&trace->thread_keys);
    vec_free(&trace->threads);
    interner_free(&trace->profile_keys);
    vec_free(&trace->profiles);
    v8_recording_free(&trace->stack_frames);
    vec_free(&trace->async_edges);
}
