/* One of V8's CPU or heap profiles as it is written, with its nodes listed or nested. Its keys come
 * in any order, so nothing can be linked until all of it has been read. */
#ifndef FORMATS_V8_RECORDING_H
#define FORMATS_V8_RECORDING_H

#include "formats/v8/call_frame.h"

/* In place of an id or a time that the file does not give. */
#define UNSTATED INT64_MIN

/* The powers of ten that lead to nanoseconds. */
enum { FROM_MICROSECONDS = 3, FROM_SECONDS = 9 };

struct recorded_node {
    int64_t id;
    int64_t self;         /* its "hitCount", or in a heap profile its "selfSize" */
    function_id function; /* NO_ID if the file ends before the node is described */
    uint32_t parent;      /* an index of `nodes`, or NO_ID */
};

/* One node naming another as its child or its parent. */
struct link {
    int64_t id;
    uint32_t node;
    bool names_parent;
};

/* How often one line was running while a node was the innermost. */
struct line_ticks {
    uint32_t node, line, count;
};

typedef VEC(int64_t) integer_vec;

/* Times are in nanoseconds. */
struct v8_samples {
    integer_vec nodes; /* their ids */
    integer_vec times; /* a damaged file has fewer */
    int64_t start, end;
};

struct v8_recording {
    VEC(struct recorded_node) nodes;
    VEC(struct link) links; /* nesting sets `parent` directly */
    VEC(struct line_ticks) line_ticks;
    struct v8_samples samples;
    bool damaged;

    /* The clock as it is written, until v8_recording_settle(). */
    struct decimal start, end;
    bool has_start, has_end, has_deltas, is_nested;
};

/* A node whose closing brace is still to come. */
struct open_node {
    uint32_t index;
    bool in_children;
    struct call_frame frame; /* for the oldest layout, which has no "callFrame" */
};

/* Zeroed but for `json` and `frames.functions`, it is ready. */
struct v8_reader {
    struct json *json;
    struct call_frames frames;
    struct v8_recording *recording; /* the one being read */
    VEC(struct open_node) path;
};

/* Reads a whole file, as far as it can be trusted, and warns of the rest. */
void v8_recording_read(struct v8_recording *recording, struct load *load);
void v8_recording_free(struct v8_recording *recording);

/* For a trace, which holds a profile in chunks. This reads the value of one key of an event's
 * "data", or skips it if it is no part of a profile. */
void v8_read_chunk_field(struct v8_reader *reader, struct v8_recording *chunk, struct text key);
/* Whether that may do more than skip. */
bool v8_is_chunk_key(struct text key);
void v8_reader_free(struct v8_reader *reader);
/* Adds a chunk to the end of a recording. */
void v8_recording_append(struct v8_recording *recording, const struct v8_recording *chunk);
/* Puts every time on one clock, once all the chunks are there. */
void v8_recording_settle(struct v8_recording *recording);

/* Whether the JSON is an answer of the inspector, with a profile inside it. */
bool v8_is_wrapped(struct text json);

#endif
