/* One event of a trace, read from its JSON. */
#ifndef FORMATS_TRACE_EVENT_H
#define FORMATS_TRACE_EVENT_H

#include "formats/json/ahead.h"
#include "formats/trace/trace.h"

/* The keys of an event come in any order, so all that may matter is held until it ends. */
struct event {
    int64_t time, duration;
    trace_id process, thread, id;
    uint64_t end;            /* the offset after its text */
    uint32_t name, category; /* strings, or NO_ID */
    char phase;
    bool has_time, id_is_global;

    /* From its "args". */
    bool is_summary; /* LLVM's sum of all the events of one name, on a thread that never ran */
    bool has_data;
    bool has_profile_data;       /* which has gone into the reader's chunk */
    uint32_t detail, given_name; /* strings, or NO_ID */
};

#define NO_EVENT \
    ((struct event){.name = NO_ID, .category = NO_ID, .detail = NO_ID, .given_name = NO_ID})

enum { LONGEST_OPENING = 48 };

struct event_reader {
    struct json *json;
    struct interner *strings;

    /* For an event that holds part of a CPU profile. Without them, the cursor fails at one. */
    struct v8_reader *v8;
    struct v8_recording *chunk;

    /* What the next event is expected to be like. Only strings without escapes are expected. */
    uint32_t last_name, last_detail; /* strings plus one, so 0 at first */
    id_vec next_name;                /* by `last_name`: the one that followed it, plus one */
    char opening[LONGEST_OPENING];   /* as in "pid":7,"tid":8, which gave `process` and `thread` */
    size_t opening_length;
    trace_id process, thread;
};

/* Reads the next item of a list. False at its end, and if the JSON goes wrong. */
bool event_read(struct event_reader *reader, struct event *event);

void event_reader_free(struct event_reader *reader);

/* NO_ID for anything but a string with something in it. */
uint32_t event_read_name(struct event_reader *reader);
trace_id event_read_id(struct event_reader *reader);
trace_id event_id_of(struct interner *strings, struct text written);

/* Its items are events, with the strings of their run. */
extern const struct json_scanner event_scanner;

#endif
