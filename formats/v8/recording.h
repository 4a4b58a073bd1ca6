/* A .cpuprofile as it is written, in either layout. Its keys come in any order, so nothing can be
 * linked until all of it has been read. */
#ifndef FORMATS_V8_RECORDING_H
#define FORMATS_V8_RECORDING_H

#include "formats/format.h"

/* In place of an id or a time that the file does not give. */
#define UNSTATED INT64_MIN

struct recorded_node {
    int64_t id;
    int64_t hits;         /* its "hitCount" */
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
struct v8_recording {
    VEC(struct recorded_node) nodes;
    VEC(struct link) links; /* the nesting of the old layout sets `parent` directly */
    VEC(struct line_ticks) line_ticks;
    integer_vec samples; /* node ids */
    integer_vec times;   /* of the samples; a damaged file has fewer */
    int64_t start, end;
    bool damaged;
};

/* Reads as much as can be trusted, and warns of the rest. */
void v8_recording_read(struct v8_recording *recording, struct load *load);
void v8_recording_free(struct v8_recording *recording);

/* Whether the JSON is an answer of the inspector, with a profile inside it. */
bool v8_is_wrapped(struct text json);

#endif
