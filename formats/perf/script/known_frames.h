/* The frames of perf's text, with numbers for their names. A program has only so many places that
 * make calls, so most lines of a call chain have been seen before, and are not parsed again.
 * The table can serve one file after another. */
#ifndef FORMATS_PERF_SCRIPT_KNOWN_FRAMES_H
#define FORMATS_PERF_SCRIPT_KNOWN_FRAMES_H

#include "formats/perf/script/line.h"
#include "model/functions.h"

struct known_frame {
    uint32_t symbol;
    uint32_t library; /* NO_ID if none was printed, or INLINED_LIBRARY */
    uint64_t address;
    uint64_t start; /* of the symbol; 0 if the frame does not tell */
};

#define INLINED_LIBRARY (NO_ID - 1)

/* The session's first function with a symbol and a library, as an earlier file has found it. */
struct known_function {
    function_id function_plus_one;
    uint32_t library;
};

/* A zeroed table is empty. */
struct known_frames {
    struct interner symbols, libraries;
    struct interner lines;
    size_t line_bytes;
    VEC(struct known_frame) by_line;
    VEC(struct known_function) by_symbol;
};

struct known_frame known_frame_of(struct known_frames *known, const struct perf_frame *frame);

/* The place in `by_line` of a line, which may end in blanks. NO_ID if it is no frame, or if it is
 * new and the table is full. */
uint32_t known_frames_add_line(struct known_frames *known, struct hashed_text line);

void known_frames_free(struct known_frames *known);

#endif
