#include "formats/v8/recording.h"

#include "base/arithmetic.h"
#include "formats/v8/call_frame.h"

/* The powers of ten that lead to nanoseconds. */
enum { FROM_MICROSECONDS = 3, FROM_SECONDS = 9 };

/* A node whose closing brace is still to come. */
struct open_node {
    uint32_t index;
    bool in_children;
    struct call_frame frame; /* for the old layout */
};

struct reader {
    struct json json;
    struct v8_recording *recording;
    struct call_frames frames;
    VEC(struct open_node) path;
    size_t open_objects; /* the document, and the wrappers in it */
    struct decimal start, end;
    bool has_start, has_end, has_deltas, is_old_layout;
};

static void open_node(struct reader *reader)
{
    if (!json_open(&reader->json, '{'))
        return;
    const struct recorded_node node = {.id = UNSTATED,
                                       .function = NO_ID,
                                       .parent = reader->path.count ? vec_last(&reader->path)->index
                                                                    : NO_ID};
    const uint32_t index = (uint32_t)vec_push(&reader->recording->nodes, node);
    vec_push(&reader->path, (struct open_node){.index = index, .frame = NO_CALL_FRAME});
}

static void close_node(struct reader *reader)
{
    const struct open_node *open = &reader->path.at[--reader->path.count];
    struct recorded_node *node = &reader->recording->nodes.at[open->index];
    const bool is_described = !reader->json.failed || open->in_children;
    if (node->function == NO_ID && is_described)
        node->function = call_frame_function(&reader->frames, &open->frame);
}

static void read_link(struct reader *reader, uint32_t node, bool names_parent)
{
    int64_t id;
    if (!json_take_null(&reader->json) && json_integer(&reader->json, &id))
        vec_push(&reader->recording->links, (struct link){id, node, names_parent});
}

static void read_line_ticks(struct reader *reader, uint32_t node)
{
    struct json *json = &reader->json;
    json_open(json, '[');
    while (json_next_item(json) && json_open(json, '{')) {
        int64_t line = 0, ticks = 0;
        for (struct text key; json_next_key(json, &key);) {
            if (text_is(key, "line"))
                json_integer(json, &line);
            else if (text_is(key, "ticks"))
                json_integer(json, &ticks);
            else
                json_skip(json);
        }
        if (!json->failed && MIN(line, ticks) > 0 && MAX(line, ticks) <= UINT32_MAX)
            vec_push(&reader->recording->line_ticks,
                     (struct line_ticks){node, (uint32_t)line, (uint32_t)ticks});
    }
}

static void read_node_field(struct reader *reader, struct open_node *open, struct text key)
{
    struct json *json = &reader->json;
    struct recorded_node *node = &reader->recording->nodes.at[open->index];
    if (text_is(key, "id"))
        json_integer(json, &node->id);
    else if (text_is(key, "callFrame"))
        node->function = call_frame_read(&reader->frames, json);
    else if (text_is(key, "hitCount"))
        json_require(json,
                     json_take_null(json) || (json_integer(json, &node->hits) && node->hits >= 0));
    else if (text_is(key, "children"))
        open->in_children = !json_take_null(json) && json_open(json, '[');
    else if (text_is(key, "parent"))
        read_link(reader, open->index, true);
    else if (!text_is(key, "positionTicks"))
        call_frame_read_field(&reader->frames, json, key, &open->frame);
    else if (!json_take_null(json))
        read_line_ticks(reader, open->index);
}

/* Reads one node, and in the old layout all that are nested in it. */
static void read_node(struct reader *reader)
{
    struct json *json = &reader->json;
    open_node(reader);
    while (reader->path.count) {
        struct open_node *open = vec_last(&reader->path);
        struct text key;
        if (json->failed || (!open->in_children && !json_next_key(json, &key)))
            close_node(reader);
        else if (!open->in_children)
            read_node_field(reader, open, key);
        else if (!json_next_item(json))
            open->in_children = json->failed;
        else if (json_peek(json) == '{')
            open_node(reader);
        else
            read_link(reader, open->index, false);
    }
}

static void read_nodes(struct reader *reader)
{
    json_open(&reader->json, '[');
    while (json_next_item(&reader->json))
        read_node(reader);
}

static void read_samples(struct json *json, integer_vec *samples)
{
    json_open(json, '[');
    for (int64_t id; json_next_item(json) && json_integer(json, &id);)
        vec_push(samples, id);
}

static void read_times(struct json *json, integer_vec *times)
{
    struct decimal microseconds;
    int64_t time = 0;
    times->count = 0;
    json_open(json, '[');
    while (json_next_item(json) && json_decimal(json, &microseconds) &&
           json_require(json, decimal_scale(microseconds, FROM_MICROSECONDS, &time)))
        vec_push(times, time);
}

/* The inspector answers Profiler.stop with {"profile": ...}, on the wire inside "result". */
static bool is_wrapper(struct text key)
{
    return text_is(key, "profile") || text_is(key, "result");
}

static void read_field(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    if (text_is(key, "nodes")) {
        read_nodes(reader);
    } else if (text_is(key, "head")) {
        reader->is_old_layout = true;
        read_node(reader);
    } else if (text_is(key, "samples")) {
        read_samples(json, &reader->recording->samples);
    } else if (text_is(key, "timeDeltas") || text_is(key, "timestamps")) {
        reader->has_deltas = text_is(key, "timeDeltas");
        read_times(json, &reader->recording->times);
    } else if (is_wrapper(key) && json_take(json, '{')) {
        reader->open_objects++;
    } else if (text_is(key, "startTime")) {
        reader->has_start = json_decimal(json, &reader->start);
    } else if (text_is(key, "endTime")) {
        reader->has_end = json_decimal(json, &reader->end);
    } else {
        json_skip(json);
    }
}

/* Puts every time on one clock. */
static void settle_times(const struct reader *reader, struct v8_recording *recording)
{
    const int shift = reader->is_old_layout ? FROM_SECONDS : FROM_MICROSECONDS;
    integer_vec *times = &recording->times;
    if (!reader->has_start || !decimal_scale(reader->start, shift, &recording->start))
        recording->start = UNSTATED;
    if (!reader->has_end || !decimal_scale(reader->end, shift, &recording->end) ||
        (reader->has_deltas && recording->start == UNSTATED))
        recording->end = UNSTATED;
    if (reader->has_deltas) {
        int64_t clock = recording->start == UNSTATED ? 0 : recording->start;
        for (size_t i = 0; i < times->count; i++)
            times->at[i] = clock = saturating_add(clock, times->at[i]);
    } else if (times->count == recording->samples.count + 1) {
        /* The one timestamp too many is the start of the recording. */
        memmove(times->at, times->at + 1, --times->count * sizeof *times->at);
    }
}

void v8_recording_read(struct v8_recording *recording, struct load *load)
{
    *recording = (struct v8_recording){0};
    struct reader reader = {.recording = recording, .frames.functions = load->functions};
    load->input->at = json_find_document(input_unread(load->input)).at;
    json_start(&reader.json, load->input);
    json_open(&reader.json, '{');

    for (reader.open_objects = 1; reader.open_objects > 0;) {
        struct text key;
        if (json_next_key(&reader.json, &key))
            read_field(&reader, key);
        else
            reader.open_objects--;
    }

    recording->damaged = reader.json.failed;
    settle_times(&reader, recording);
    json_warn_at_end(&reader.json, load);
    json_stop(&reader.json);
    call_frames_free(&reader.frames);
    vec_free(&reader.path);
}

bool v8_is_wrapped(struct text json)
{
    return json_has_top_key(json, "profile") ||
           (json_has_top_key(json, "result") && json_has_key(json, "profile"));
}

void v8_recording_free(struct v8_recording *recording)
{
    vec_free(&recording->nodes);
    vec_free(&recording->links);
    vec_free(&recording->line_ticks);
    vec_free(&recording->samples);
    vec_free(&recording->times);
}
