/* V8's description of a function: a "callFrame", or in the old layout the same keys in a node. */
#ifndef FORMATS_V8_CALL_FRAME_H
#define FORMATS_V8_CALL_FRAME_H

#include "formats/json/json.h"

struct call_frame {
    struct text name, url;
    int64_t line, column; /* counted from 0; negative for none */
};

#define NO_CALL_FRAME ((struct call_frame){.name.at = "", .url.at = "", .line = -1, .column = -1})

struct call_frames {
    struct functions *functions;
    struct interner spellings; /* whole "callFrame" values, as written */
    id_vec function_of;        /* by spelling */
    struct interner strings;   /* what a call_frame points to */
    struct buffer location;
};

/* Reads the value of `key` into the frame, or skips it if it is none of a frame's. */
void call_frame_read_field(struct call_frames *frames, struct json *json, struct text key,
                           struct call_frame *frame);
/* If `module` is empty, it is found from the URL. */
function_id call_frame_function(struct call_frames *frames, const struct call_frame *frame,
                                struct text module);

/* Reads a whole "callFrame" value. NO_ID if the JSON goes wrong in it. */
function_id call_frame_read(struct call_frames *frames, struct json *json);
void call_frames_free(struct call_frames *frames);

#endif
