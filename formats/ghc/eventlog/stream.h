/* The framing of an eventlog: a header that gives the size of each type of event, then events.
 *
 * The runtime fills one buffer for each capability and one for the rest, and writes each out whole
 * as a block. Times therefore run forwards only among the blocks of one capability. */
#ifndef FORMATS_GHC_EVENTLOG_STREAM_H
#define FORMATS_GHC_EVENTLOG_STREAM_H

#include "formats/format.h"
#include "formats/scan/bytes.h"

enum event_type {
    EVENT_CREATE_THREAD = 0,
    EVENT_RUN_THREAD = 1,
    EVENT_STOP_THREAD = 2,
    EVENT_WAKE_THREAD = 8,
    EVENT_GC_START = 9,
    EVENT_GC_END = 10,
    EVENT_REQUEST_SEQUENTIAL_GC = 11,
    EVENT_REQUEST_PARALLEL_GC = 12,
    EVENT_BLOCK = 18,
    EVENT_USER_MESSAGE = 19,
    EVENT_START_UP = 25,  /* a set of capabilities is created */
    EVENT_SHUT_DOWN = 26, /* and deleted */
    EVENT_RUNTIME = 29,
    EVENT_ARGUMENTS = 30,
    EVENT_SPARK_COUNTERS = 34,
    EVENT_THREAD_LABEL = 44,
    EVENT_CREATE_CAPABILITY = 45,
    EVENT_HEAP_ALLOCATED = 49,
    EVENT_HEAP_SIZE = 50,
    EVENT_HEAP_LIVE = 51,
    EVENT_HEAP_SETTINGS = 52,
    EVENT_GC_STATISTICS = 53,
    EVENT_USER_MARKER = 58,
    EVENT_MEMORY_RETURNED = 90,
    EVENT_HEAP_PROFILE = 160,
    EVENT_COST_CENTRE = 161,
    EVENT_CENSUS = 162,
    EVENT_BAND_BY_STACK = 163,
    EVENT_BAND_BY_NAME = 164,
    EVENT_CENSUS_END = 165,
    EVENT_BIOGRAPHICAL_CENSUS = 166,
    EVENT_TIME_SAMPLE = 167,
    EVENT_TIME_PROFILE = 168,
    EVENT_INFO_TABLE = 169,
    EVENT_MARK_START = 200,
    EVENT_MARK_END = 201,
    EVENT_SYNC_START = 202,
    EVENT_SYNC_END = 203,
    EVENT_SWEEP_START = 204,
    EVENT_SWEEP_END = 205,
    EVENT_TICKY_COUNTER = 210,
    EVENT_TICKY_SAMPLE = 211,
    EVENT_LOG_END = 0xffff,
    EVENT_GAP /* not in the file: events have been lost here */
};

enum { NO_CAPABILITY = 0xffff };

/* Later times are damage, and are taken as this one, so that adding or subtracting two is safe. */
#define LATEST_EVENT_TIME (INT64_MAX / 4)

struct event {
    uint32_t type;
    uint32_t capability; /* of its block */
    uint64_t offset;
    int64_t nanoseconds;
    struct bytes payload; /* valid until the next event is read; newer GHCs append to it */
};

enum { EVENT_HEAD_BYTES = 2 + 8, COMMON_TYPE_LIMIT = 256 };

struct event_stream {
    struct load *load;
    id_vec sizes; /* by type: the payload's size plus 1, or 0 if the type is not declared */
    uint32_t plain_length[COMMON_TYPE_LIMIT]; /* of a whole event; 0 if it needs more care */
    uint64_t block_end;                       /* the offset at which the current block ends */
    uint32_t capability;                      /* of the current block */
    bool stopped;
};

/* Reads the header. The stream has to be closed either way. */
bool event_stream_open(struct event_stream *stream, struct load *load);
void event_stream_close(struct event_stream *stream);

static inline bool event_stream_declares(const struct event_stream *stream, uint64_t type)
{
    return type < stream->sizes.count && stream->sizes.at[type] != 0;
}

/* Any event, wherever it lies. */
bool event_stream_next_with_care(struct event_stream *stream, struct event *event);

/* False after the last event. Damage and a missing end are warned of, and give an EVENT_GAP.
 *
 * Nearly every event has a fixed size and lies whole in the input's window. Taking those here
 * halves the time to load a scheduler's log. */
static inline bool event_stream_next(struct event_stream *stream, struct event *event)
{
    struct input *input = stream->load->input;
    struct bytes head = bytes_of(input_unread(input));
    const size_t unread = bytes_left(&head);
    if (unread < EVENT_HEAD_BYTES)
        return event_stream_next_with_care(stream, event);

    const uint64_t type = bytes_big_endian(&head, 2);
    const uint64_t time = bytes_big_endian(&head, 8);
    const size_t length = type < COMMON_TYPE_LIMIT ? stream->plain_length[type] : 0;
    if (length == 0 || length > unread || time > LATEST_EVENT_TIME)
        return event_stream_next_with_care(stream, event);

    *event = (struct event){.type = (uint32_t)type,
                            .capability = stream->capability,
                            .offset = input_offset(input),
                            .nanoseconds = (int64_t)time,
                            .payload = {.at = head.at, .end = input->at + length}};
    input->at += length;
    return true;
}

/* A count or a size. One too large to be real fails the payload. */
static inline int64_t event_take_amount(struct bytes *payload)
{
    const uint64_t amount = bytes_big_endian(payload, 8);
    if (amount <= INT64_MAX)
        return (int64_t)amount;

    bytes_fail(payload);
    return 0;
}

#endif
