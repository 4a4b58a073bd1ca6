/* The list of frames that a speedscope file's profiles share. Beside speedscope's keys, our own
 * frames have the ones that make a function the same again when it is read back. */
#ifndef FORMATS_SPEEDSCOPE_FRAMES_H
#define FORMATS_SPEEDSCOPE_FRAMES_H

#include "formats/json/json.h"

struct listed_frame {
    struct text name, file;
    int64_t line, column;     /* 0 for none */
    struct function function; /* its `module.at` is NULL unless the frame is our own */
};

struct frame_list {
    VEC(struct listed_frame) all;
    struct arena strings;
};

/* Reads the array, as far as its frames are whole. */
void frame_list_read(struct frame_list *frames, struct json *json);
void frame_list_free(struct frame_list *frames);

/* Whether the tool that an "exporter" names has a frame for each line that was running, where
 * others have one for each function. */
bool exporter_samples_lines(struct text exporter);

/* `line_is_sampled` leaves the line out of the function's identity. */
function_id frame_function(const struct listed_frame *frame, bool line_is_sampled,
                           struct functions *functions);

void frame_write(struct buffer *out, struct functions *functions, function_id id);

#endif
