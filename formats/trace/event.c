#include "formats/trace/event.h"

#include "formats/scan/scan.h"

uint32_t event_read_name(struct event_reader *reader)
{
    struct text name;
    if (!json_string_if_any(reader->json, &name) || name.length == 0)
        return NO_ID;
    return interner_add(reader->strings, name);
}

/* Only the spelling that can be written back, as any other is a different id. */
static bool to_hex_id(struct text written, uint64_t *number)
{
    if (!text_take(&written, "0x") || (written.length > 1 && *written.at == '0'))
        return false;
    for (size_t i = 0; i < written.length; i++)
        if (is_upper(written.at[i]))
            return false;
    return take_hexadecimal(&written, number) && written.length == 0 && *number < HEX_ID_LIMIT;
}

/* One file may have both 7 and "7". A number that does not fit counts as a string. */
trace_id event_id_of(struct interner *strings, struct text written)
{
    int64_t number;
    if (text_to_integer(written, &number) && number >= FIRST_NUMBER_ID)
        return number;

    uint64_t hex = 0;
    if (to_hex_id(written, &hex))
        return FIRST_HEX_ID + (int64_t)hex;
    return FIRST_STRING_ID + interner_add(strings, written);
}

static trace_id read_unusual_id(struct event_reader *reader)
{
    struct json *json = reader->json;
    struct text written = TEXT("");
    const bool is_quoted = json_peek(json) == '"';
    if (!(is_quoted ? json_string(json, &written) : json_extent(json, &written)))
        return 0;

    const trace_id id = event_id_of(reader->strings, written);
    if (!is_quoted)
        json_skip(json);
    return id;
}

static inline trace_id read_id(struct event_reader *reader)
{
    int64_t number;
    if (json_take_short_integer(reader->json, &number))
        return number;
    return read_unusual_id(reader);
}

trace_id event_read_id(struct event_reader *reader)
{
    return read_id(reader);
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

/* NO_ID for anything but a string. */
static inline uint32_t read_string(struct event_reader *reader)
{
    struct text string;
    return json_string_if_any(reader->json, &string) ? interner_add(reader->strings, string)
                                                     : NO_ID;
}

/* The same, for a string that is likely to be `*expected`, which it then replaces. A trace repeats
 * itself, and sparing the search and the hash saves 30 ms for 640,000 events. */
static inline uint32_t read_expected(struct event_reader *reader, uint32_t *expected)
{
    struct json *json = reader->json;
    if (*expected && json_take_plain_string(json, reader->strings->texts.at[*expected - 1]))
        return *expected - 1;

    struct text string;
    if (!json_string_if_any(json, &string))
        return NO_ID;

    const uint32_t id = interner_add(reader->strings, string);
    if (!json_had_escapes(json, string))
        *expected = id + 1;
    return id;
}

static inline uint32_t read_next_name(struct event_reader *reader)
{
    if (reader->last_name >= reader->next_name.count)
        vec_extend(&reader->next_name, (size_t)reader->last_name + 1);

    const uint32_t name = read_expected(reader, &reader->next_name.at[reader->last_name]);
    reader->last_name = name + 1;
    return name == NO_ID || reader->strings->texts.at[name].length ? name : NO_ID;
}

static void read_data(struct event_reader *reader, struct event *event)
{
    if (!json_open_if_any(reader->json, '{'))
        return;

    event->has_data = true;
    for (struct text key; json_next_key(reader->json, &key);) {
        if (!v8_is_chunk_key(key)) {
            json_skip(reader->json);
        } else if (json_require(reader->json, reader->v8 != NULL)) {
            event->has_profile_data = true;
            v8_read_chunk_field(reader->v8, reader->chunk, key);
        }
    }
}

static void read_args(struct event_reader *reader, struct event *event)
{
    struct json *json = reader->json;
    if (!json_open_if_any(json, '{'))
        return;

    enum { DETAIL, GIVEN_NAME, DATA, AVERAGE, KEY_COUNT };
    static const struct text keys[KEY_COUNT] = {JSON_KEY("detail"), JSON_KEY("name"),
                                                JSON_KEY("data"), JSON_KEY("avg ms")};

    for (int key; (key = json_next_known_key(json, keys, KEY_COUNT)) >= 0;) {
        if (key == DETAIL) {
            event->detail = read_expected(reader, &reader->last_detail);
        } else if (key == GIVEN_NAME) {
            event->given_name = read_string(reader);
        } else if (key == DATA) {
            read_data(reader, event);
        } else {
            event->is_summary |= key == AVERAGE;
            json_skip(json);
        }
    }
}

static void read_scoped_id(struct event_reader *reader, struct event *event)
{
    if (!json_open_if_any(reader->json, '{'))
        return;

    for (struct text key; json_next_key(reader->json, &key);) {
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
static inline bool read_event_field(struct event_reader *reader, struct event *event)
{
    struct json *json = reader->json;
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
        event->name = read_next_name(reader);
        break;
    case ARGS:
        read_args(reader, event);
        break;
    case CAT:
        event->category = event_read_name(reader);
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

/* Most writers begin an event with its process and thread, which seldom change. Comparing their
 * text with the last saves 15 ms for 640,000 events. */
static inline void read_opening(struct event_reader *reader, struct event *event)
{
    struct input *input = reader->json->input;
    struct text rest = input_unread(input);
    size_t length = reader->opening_length;

    if (length == 0 || !text_has_prefix(rest, (struct text){reader->opening, length})) {
        int64_t process, thread;
        rest.length = MIN(rest.length, LONGEST_OPENING);
        if (!text_take(&rest, "\"pid\":") || !text_take_integer(&rest, &process) ||
            !text_take(&rest, ",\"tid\":") || !text_take_integer(&rest, &thread) ||
            !text_starts(rest, ",") || MIN(process, thread) < FIRST_NUMBER_ID)
            return;

        length = reader->opening_length = (size_t)(rest.at + 1 - input->at);
        memcpy(reader->opening, input->at, length);
        reader->process = process;
        reader->thread = thread;
    }

    event->process = reader->process;
    event->thread = reader->thread;
    input->at += length - 1;
}

bool event_read(struct event_reader *reader, struct event *event)
{
    struct json *json = reader->json;
    *event = NO_EVENT;
    if (!json_next_item(json))
        return false;

    if (json_open_if_any(json, '{')) {
        read_opening(reader, event);
        while (read_event_field(reader, event))
            continue;
    }

    event->end = input_offset(json->input);
    return !json->failed;
}

void event_reader_free(struct event_reader *reader)
{
    vec_free(&reader->next_name);
}

static const char *find_event(struct text text)
{
    /* The keys from ID on also begin objects inside events, such as the nodes of a profile. */
    return json_find_listed_object(text, event_keys, ID);
}

static const char *find_cut(struct text text)
{
    return json_find_cut(text, find_event(text));
}

static uint64_t scan_events(struct json *json, struct interner *strings, struct buffer *items)
{
    struct event_reader reader = {.json = json, .strings = strings};
    uint64_t end = 0;
    for (;; items->count += sizeof(struct event)) {
        struct event *event = (void *)buffer_room(items, sizeof *event);
        if (!event_read(&reader, event))
            break;
        end = event->end;
    }
    event_reader_free(&reader);
    return end;
}

const struct json_scanner event_scanner = {.find_item = find_event,
                                           .scan_run = scan_events,
                                           .item_size = sizeof(struct event),
                                           .find_cut = find_cut};
