#include "formats/ghc/eventlog/stream.h"

#include "formats/ghc/eventlog/info_tables.h"

#include <inttypes.h>

enum { VARIABLE_SIZE = 0xffff, TYPE_BYTES = 2, TIME_BYTES = 8, SIZE_BYTES = 2 };

/* False if the input ends first. */
static bool skip_bytes(struct input *input, uint64_t count)
{
    while (count > input_unread(input).length) {
        count -= input_unread(input).length;
        input->at = input->end;
        if (!input_more(input))
            return false;
    }
    input->at += count;
    return true;
}

static bool take_marker(struct input *input, struct text marker)
{
    return input_need(input, marker.length) && text_has_prefix(input_unread(input), marker) &&
           skip_bytes(input, marker.length);
}

/* The number `width` bytes wide that lies `offset` bytes into the unread input. */
static inline bool peek_number(struct input *input, size_t offset, size_t width, uint64_t *value)
{
    if (!input_need(input, offset + width))
        return false;
    struct bytes bytes = bytes_of((struct text){input->at + offset, width});
    *value = bytes_big_endian(&bytes, width);
    return true;
}

static bool take_number(struct input *input, size_t width, uint64_t *value)
{
    return peek_number(input, 0, width, value) && skip_bytes(input, width);
}

static bool read_declaration(struct event_stream *stream)
{
    struct input *input = stream->load->input;
    uint64_t type, size, description_length, extra_length;
    if (!take_number(input, TYPE_BYTES, &type) || !take_number(input, SIZE_BYTES, &size))
        return false;
    vec_extend(&stream->sizes, type + 1);
    stream->sizes.at[type] = (uint32_t)size + 1;
    if (type < COMMON_TYPE_LIMIT) {
        const bool is_plain = size != VARIABLE_SIZE && type != EVENT_BLOCK;
        stream->plain_length[type] = is_plain ? EVENT_HEAD_BYTES + (uint32_t)size : 0;
    }

    return take_number(input, 4, &description_length) && skip_bytes(input, description_length) &&
           take_number(input, 4, &extra_length) && skip_bytes(input, extra_length) &&
           take_marker(input, TEXT("ete\0"));
}

bool event_stream_open(struct event_stream *stream, struct load *load)
{
    *stream = (struct event_stream){.load = load, .capability = NO_CAPABILITY};
    struct input *input = load->input;
    bool sound = take_marker(input, TEXT("hdrbhetb"));
    while (sound && take_marker(input, TEXT("etb\0")))
        sound = read_declaration(stream);
    return (sound && take_marker(input, TEXT("hetehdredatb"))) ||
           load_fail_at(load, WHOLE_FILE,
                        "the eventlog's header is cut off, or damaged as by a copy in text mode");
}

void event_stream_close(struct event_stream *stream)
{
    vec_free(&stream->sizes);
}

/* Gives up on the rest of the file, and returns its length. */
static uint64_t stop(struct event_stream *stream)
{
    struct input *input = stream->load->input;
    const uint64_t offset = input_offset(input);
    skip_bytes(input, UINT64_MAX);
    stream->stopped = true;
    return input_offset(input) - offset;
}

static void stop_at_cut(struct event_stream *stream, const struct event *event)
{
    const uint64_t left = stop(stream);
    if (stream->load->input->status->is_growing)
        stream->load->document->why_quiet =
            "No new events; GHC sends them each second with +RTS --eventlog-flush-interval=1";
    else if (left)
        load_warn_at(stream->load, AT_BYTE(event->offset),
                     "the eventlog is cut off %" PRIu64 " bytes into this event; "
                     "the events before it are kept",
                     left);
    else
        load_warn_at(stream->load, AT_BYTE(event->offset),
                     "the eventlog is cut off here, without its end marker; a program that is "
                     "killed or still running has not written its last events");
}

static void stop_at_end(struct event_stream *stream, const struct event *event)
{
    const uint64_t left = stop(stream) - TYPE_BYTES;
    if (left)
        load_warn_at(stream->load, AT_BYTE(event->offset),
                     "%" PRIu64 " unexpected bytes after the end marker are left out", left);
}

/* Nothing says how long an undeclared event is, so the next sure place is the next block. */
static void skip_damage(struct event_stream *stream, const struct event *event, uint64_t type)
{
    struct input *input = stream->load->input;
    uint64_t next_type;
    if (stream->block_end <= event->offset ||
        !skip_bytes(input, stream->block_end - event->offset) ||
        !peek_number(input, 0, TYPE_BYTES, &next_type) ||
        (next_type != EVENT_BLOCK && next_type != EVENT_LOG_END))
        stop(stream);
    load_warn_at(stream->load, AT_BYTE(event->offset),
                 "the eventlog is damaged: event type %" PRIu64 " is not declared in its header; "
                 "%" PRIu64 " bytes are left out",
                 type, input_offset(input) - event->offset);
}

/* From GHC 9.6.5 on, this event states one byte more than it has. */
static uint64_t true_info_table_size(struct input *input, size_t start, uint64_t stated)
{
    if (stated < 2 || !input_need(input, start + stated - 1))
        return stated;

    const struct text shorter = {input->at + start, stated - 1};
    return info_table_measure(shorter) == shorter.length ? shorter.length : stated;
}

/* False if the input ends inside the event. */
static bool take_event(struct input *input, uint64_t type, uint64_t size, struct event *event)
{
    size_t start = EVENT_HEAD_BYTES;
    uint64_t time;
    if (!peek_number(input, TYPE_BYTES, TIME_BYTES, &time))
        return false;
    if (size == VARIABLE_SIZE) {
        if (!peek_number(input, start, SIZE_BYTES, &size))
            return false;
        start += SIZE_BYTES;
        if (type == EVENT_INFO_TABLE)
            size = true_info_table_size(input, start, size);
    }
    if (!input_need(input, start + size))
        return false;
    event->nanoseconds = (int64_t)MIN(time, LATEST_EVENT_TIME);
    event->payload = bytes_of((struct text){input->at + start, size});
    input->at += start + size;
    return true;
}

static void begin_block(struct event_stream *stream, struct event *event)
{
    stream->block_end = event->offset + bytes_big_endian(&event->payload, 4);
    bytes_take(&event->payload, TIME_BYTES); /* of its end */
    const uint32_t capability = (uint32_t)bytes_big_endian(&event->payload, 2);
    stream->capability = event->capability = event->payload.failed ? NO_CAPABILITY : capability;
}

bool event_stream_next_with_care(struct event_stream *stream, struct event *event)
{
    struct input *input = stream->load->input;
    if (stream->stopped)
        return false;
    *event = (struct event){
        .type = EVENT_GAP, .capability = stream->capability, .offset = input_offset(input)};
    uint64_t type;
    const bool has_type = peek_number(input, 0, TYPE_BYTES, &type);
    if (has_type && type == EVENT_LOG_END) {
        stop_at_end(stream, event);
        return false;
    }
    if (has_type && !event_stream_declares(stream, type))
        skip_damage(stream, event, type);
    else if (has_type && take_event(input, type, stream->sizes.at[type] - 1, event))
        event->type = (uint32_t)type;
    else
        stop_at_cut(stream, event);
    if (event->type == EVENT_BLOCK)
        begin_block(stream, event);
    return true;
}
