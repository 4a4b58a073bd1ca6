/* The framing of an eventlog: a header that gives the size of each type of event, then events. */
#ifndef FORMATS_GHC_EVENTLOG_STREAM_H
#define FORMATS_GHC_EVENTLOG_STREAM_H

#include "formats/format.h"
#include "formats/scan/bytes.h"

enum event_type {
    EVENT_BLOCK = 18,
    EVENT_CAPABILITY_SET = 25,
    EVENT_RUNTIME = 29,
    EVENT_ARGUMENTS = 30,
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
    EVENT_LOG_END = 0xffff,
    EVENT_GAP /* not in the file: events have been lost here */
};

struct event {
    uint32_t type;
    uint64_t offset;
    int64_t nanoseconds;
    struct bytes payload; /* valid until the next event is read; newer GHCs append to it */
};

struct event_stream {
    struct load *load;
    id_vec sizes;       /* by type: the payload's size plus 1, or 0 if the type is not declared */
    uint64_t block_end; /* the offset at which the current block ends */
    bool stopped;
};

/* Reads the header. The stream has to be closed either way. */
bool event_stream_open(struct event_stream *stream, struct load *load);
void event_stream_close(struct event_stream *stream);

/* False after the last event. Damage and a missing end are warned of, and give an EVENT_GAP. */
bool event_stream_next(struct event_stream *stream, struct event *event);

#endif
