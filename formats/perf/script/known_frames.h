/* The frames of perf's text, with numbers for their names. A program has only so many places that
 * make calls, so most lines of a call chain have been seen before, and are not parsed again.
 * Nothing here depends on the file, so it can serve one file after another. */
#ifndef FORMATS_PERF_SCRIPT_KNOWN_FRAMES_H
#define FORMATS_PERF_SCRIPT_KNOWN_FRAMES_H

#include "base/interner.h"
#include "formats/perf/script/line.h"

struct known_frame {
    uint32_t symbol;
    uint32_t library; /* NO_ID if none was printed, or INLINED_LIBRARY */
    uint64_t address;
    uint64_t start; /* of the symbol; 0 if the frame does not tell */
};

#define INLINED_LIBRARY (NO_ID - 1)

/* A zeroed table is empty. */
struct known_frames {
    struct interner symbols, libraries;
    struct interner lines;
    size_t line_bytes;
    VEC(struct known_frame) by_line;
};

struct known_frame known_frame_of(struct known_frames *known, const struct perf_frame *frame);

/* The place in `by_line` of a line, which may end in blanks. NO_ID if it is no frame, or if it is
 * new and the table is full. */
uint32_t known_frames_add_line(struct known_frames *known, struct hashed_text line);

void known_frames_free(struct known_frames *known);

#endif
