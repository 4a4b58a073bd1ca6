#include "formats/v8/recording.h"

#include "base/arithmetic.h"

static inline void open_node(struct v8_reader *reader)
{
    if (!json_open(reader->json, '{'))
        return;
    const struct recorded_node node = {.id = UNSTATED,
                                       .function = NO_ID,
                                       .parent = reader->path.count ? vec_last(&reader->path)->index
                                                                    : NO_ID};
    const uint32_t index = (uint32_t)vec_push(&reader->recording->nodes, node);
    vec_push(&reader->path, (struct open_node){.index = index, .frame = NO_CALL_FRAME});
}

static void close_node(struct v8_reader *reader)
{
    const struct open_node *open = &reader->path.at[--reader->path.count];
    struct recorded_node *node = &reader->recording->nodes.at[open->index];
    const bool is_described = !reader->json->failed || open->in_children;
    if (node->function == NO_ID && is_described)
        node->function = call_frame_function(&reader->frames, &open->frame, TEXT(""));
}

/* False for a null, as well as on failure. */
static inline bool read_integer(struct json *json, int64_t *value)
{
    return !json_take_null(json) && json_integer(json, value);
}

static inline __attribute__((always_inline)) void read_link(struct v8_reader *reader, uint32_t node,
                                                            bool names_parent)
{
    int64_t id;
    if (read_integer(reader->json, &id))
        vec_push(&reader->recording->links, (struct link){id, node, names_parent});
}

static void read_line_ticks(struct v8_reader *reader, uint32_t node)
{
    enum { LINE, TICKS, KEY_COUNT };
    static const struct text keys[KEY_COUNT] = {JSON_KEY("line"), JSON_KEY("ticks")};

    struct json *json = reader->json;
    json_open(json, '[');
    while (json_next_item(json) && json_open(json, '{')) {
        int64_t line = 0, ticks = 0;
        for (int key; (key = json_next_known_key(json, keys, KEY_COUNT)) >= 0;) {
            if (key == LINE)
                json_integer(json, &line);
            else if (key == TICKS)
                json_integer(json, &ticks);
            else
                json_skip(json);
        }
        if (!json->failed && MIN(line, ticks) > 0 && MAX(line, ticks) <= UINT32_MAX)
            vec_push(&reader->recording->line_ticks,
                     (struct line_ticks){node, (uint32_t)line, (uint32_t)ticks});
    }
}

enum { ID, CALL_FRAME, HIT_COUNT, CHILDREN, POSITION_TICKS, PARENT, SELF_SIZE, NODE_KEY_COUNT };

static const struct text node_keys[NODE_KEY_COUNT] = {[ID] = JSON_KEY("id"),
                                                      [CALL_FRAME] = JSON_KEY("callFrame"),
                                                      [HIT_COUNT] = JSON_KEY("hitCount"),
                                                      [CHILDREN] = JSON_KEY("children"),
                                                      [POSITION_TICKS] = JSON_KEY("positionTicks"),
                                                      [PARENT] = JSON_KEY("parent"),
                                                      [SELF_SIZE] = JSON_KEY("selfSize")};

/* False after the last. */
static inline bool read_node_field(struct v8_reader *reader, struct open_node *open)
{
    struct json *json = reader->json;
    struct recorded_node *node = &reader->recording->nodes.at[open->index];
    switch (json_next_known_key(json, node_keys, NODE_KEY_COUNT)) {
    case -1:
        return false;
    case ID:
        json_integer(json, &node->id);
        break;
    case CALL_FRAME:
        node->function = call_frame_read(&reader->frames, json);
        break;
    case HIT_COUNT:
    case SELF_SIZE:
        if (read_integer(json, &node->self))
            json_require(json, node->self >= 0);
        break;
    case CHILDREN:
        open->in_children = !json_take_null(json) && json_open(json, '[');
        break;
    case POSITION_TICKS:
        if (!json_take_null(json))
            read_line_ticks(reader, open->index);
        break;
    case PARENT:
        read_link(reader, open->index, true);
        break;
    default:
        call_frame_read_field(&reader->frames, json, json->unknown_key, &open->frame);
    }
    return true;
}

static inline void read_child(struct v8_reader *reader, struct open_node *open)
{
    struct json *json = reader->json;
    if (!json_next_item(json))
        open->in_children = json->failed;
    else if (json_peek(json) == '{')
        open_node(reader);
    else
        read_link(reader, open->index, false);
}

/* Reads one node, and in the old layout all that are nested in it. */
static void read_node(struct v8_reader *reader)
{
    struct json *json = reader->json;
    open_node(reader);
    while (reader->path.count) {
        struct open_node *open = vec_last(&reader->path);
        if (open->in_children && !json->failed)
            read_child(reader, open);
        else if (json->failed || !read_node_field(reader, open))
            close_node(reader);
    }
}

static void read_nodes(struct v8_reader *reader)
{
    json_open(reader->json, '[');
    while (json_next_item(reader->json))
        read_node(reader);
}

/* A heap profile's samples are objects. Their sizes do not add up to the nodes', and are not read.
 */
static void read_samples(struct json *json, integer_vec *nodes)
{
    json_open(json, '[');
    while (json_next_item(json)) {
        int64_t id;
        if (json_peek(json) == '{')
            json_skip(json);
        else if (json_integer(json, &id))
            vec_push(nodes, id);
    }
}

static void read_times(struct json *json, integer_vec *times)
{
    times->count = 0;
    json_open(json, '[');
    for (int64_t time; json_next_item(json) && json_scaled(json, FROM_MICROSECONDS, &time);)
        vec_push(times, time);
}

/* The inspector answers Profiler.stop with {"profile": ...}, on the wire inside "result". */
static bool is_wrapper(struct text key)
{
    return text_is(key, "profile") || text_is(key, "result");
}

static void read_field(struct v8_reader *reader, struct text key)
{
    struct json *json = reader->json;
    struct v8_recording *recording = reader->recording;
    if (text_is(key, "nodes")) {
        read_nodes(reader);
    } else if (text_is(key, "head")) {
        recording->is_nested = true;
        read_node(reader);
    } else if (text_is(key, "samples")) {
        read_samples(json, &recording->samples.nodes);
    } else if (text_is(key, "timeDeltas") || text_is(key, "timestamps")) {
        recording->has_deltas = text_is(key, "timeDeltas");
        read_times(json, &recording->samples.times);
    } else if (text_is(key, "startTime")) {
        recording->has_start = json_decimal(json, &recording->start);
    } else if (text_is(key, "endTime")) {
        recording->has_end = json_decimal(json, &recording->end);
    } else {
        json_skip(json);
    }
}

static void read_profile(struct v8_reader *reader)
{
    struct json *json = reader->json;
    json_open(json, '{');

    for (size_t open_objects = 1; open_objects > 0;) {
        struct text key;
        if (!json_next_key(json, &key))
            open_objects--;
        else if (!is_wrapper(key))
            read_field(reader, key);
        else if (json_take(json, '{'))
            open_objects++;
        else
            json_skip(json);
    }
}

bool v8_is_chunk_key(struct text key)
{
    return text_is(key, "cpuProfile") || text_is(key, "timeDeltas") || text_is(key, "startTime") ||
           text_is(key, "endTime");
}

void v8_read_chunk_field(struct v8_reader *reader, struct v8_recording *chunk, struct text key)
{
    struct json *json = reader->json;
    const bool is_profile = text_is(key, "cpuProfile");
    const bool is_deltas = text_is(key, "timeDeltas");
    const bool is_start = text_is(key, "startTime");
    const bool is_end = text_is(key, "endTime");
    const char first = json_peek(json);
    reader->recording = chunk;

    /* Other events use some of these keys, for values of any type. */
    if (is_profile && first == '{')
        read_profile(reader);
    else if (is_deltas && first == '[')
        read_field(reader, TEXT("timeDeltas"));
    else if ((is_start || is_end) && is_digit(first))
        read_field(reader, is_start ? TEXT("startTime") : TEXT("endTime"));
    else
        json_skip(json);
}

void v8_reader_free(struct v8_reader *reader)
{
    call_frames_free(&reader->frames);
    vec_free(&reader->path);
}

void v8_recording_append(struct v8_recording *recording, const struct v8_recording *chunk)
{
    const uint32_t first = (uint32_t)recording->nodes.count;
    for (size_t i = 0; i < chunk->nodes.count; i++) {
        struct recorded_node node = chunk->nodes.at[i];
        if (node.parent != NO_ID)
            node.parent += first;
        vec_push(&recording->nodes, node);
    }
    for (size_t i = 0; i < chunk->links.count; i++) {
        struct link link = chunk->links.at[i];
        link.node += first;
        vec_push(&recording->links, link);
    }

    /* A sample with no time would shift the times of all later ones. */
    const struct v8_samples *samples = &chunk->samples;
    for (size_t i = 0; i < MIN(samples->nodes.count, samples->times.count); i++) {
        vec_push(&recording->samples.nodes, samples->nodes.at[i]);
        vec_push(&recording->samples.times, samples->times.at[i]);
    }
    recording->damaged |= samples->nodes.count != samples->times.count;
    recording->has_deltas |= chunk->has_deltas;

    if (chunk->has_start && !recording->has_start) {
        recording->has_start = true;
        recording->start = chunk->start;
    }
    if (chunk->has_end) {
        recording->has_end = true;
        recording->end = chunk->end;
    }
}

void v8_recording_settle(struct v8_recording *recording)
{
    const int shift = recording->is_nested ? FROM_SECONDS : FROM_MICROSECONDS;
    struct v8_samples *samples = &recording->samples;
    integer_vec *times = &samples->times;

    if (!recording->has_start || !decimal_scale(recording->start, shift, &samples->start))
        samples->start = UNSTATED;
    if (!recording->has_end || !decimal_scale(recording->end, shift, &samples->end) ||
        (recording->has_deltas && samples->start == UNSTATED))
        samples->end = UNSTATED;

    if (recording->has_deltas) {
        int64_t clock = samples->start == UNSTATED ? 0 : samples->start;
        for (size_t i = 0; i < times->count; i++)
            times->at[i] = clock = saturating_add(clock, times->at[i]);
    } else if (times->count == samples->nodes.count + 1) {
        /* The one timestamp too many is the start of the recording. */
        memmove(times->at, times->at + 1, --times->count * sizeof *times->at);
    }
}

/* Arrays that are large from the start get huge pages, and only what is used of them takes memory.
 * That saves 2 ms of 50 for 150,000 nodes. */
static void make_room(struct v8_recording *recording, uint64_t file_size)
{
    enum { SHORT_NODE_BYTES = 128, MOST_NODES = 1 << 22 };
    const size_t count = (size_t)MIN(file_size / SHORT_NODE_BYTES, MOST_NODES);
    vec_reserve(&recording->nodes, count);
    vec_reserve(&recording->links, count);
    vec_reserve(&recording->line_ticks, count);
}

void v8_recording_read(struct v8_recording *recording, struct load *load)
{
    *recording = (struct v8_recording){0};
    make_room(recording, load->input->status->size);

    struct json json;
    struct v8_reader reader = {
        .json = &json, .frames.functions = load->functions, .recording = recording};
    json_start_document(&json, load->input);
    read_profile(&reader);

    recording->damaged = json.failed;
    v8_recording_settle(recording);
    json_warn_at_end(&json, load);
    json_stop(&json);
    v8_reader_free(&reader);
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
    vec_free(&recording->samples.nodes);
    vec_free(&recording->samples.times);
    *recording = (struct v8_recording){0};
}
