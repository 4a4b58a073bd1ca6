/* The part of reading perf's text that any thread can do. What a line is depends on the lines
 * before it, but most lines can be taken apart without knowing that. The reader reads the others
 * itself. */
#ifndef FORMATS_PERF_SCRIPT_SCAN_H
#define FORMATS_PERF_SCRIPT_SCAN_H

#include "formats/input/chunk_names.h"
#include "formats/input/chunks.h"
#include "formats/perf/script/line.h"

/* A header, and all that follows from its line. */
struct perf_opening {
    struct perf_header header;
    uint64_t time;
    bool has_frame;
    struct perf_frame frame; /* as a recording without call chains has it */
};

/* Fills in the rest from the header. */
void perf_opening_complete(struct perf_opening *opening);

/* One line that reads as a header with a time, or several that are indented as frames are. The
 * frame just below a header is in none, since it can be anywhere in its function and seldom comes
 * again. */
struct perf_passage {
    const char *start, *end; /* the end is past the line break */
    uint32_t frame_count;    /* 0 for a header */
    uint32_t first;          /* its place in `openings` or `frames` */
};

struct perf_scan {
    VEC(struct perf_passage) passages;
    VEC(struct perf_opening) openings;
    struct chunk_names frames; /* whole lines */
};

/* Its results are of type struct perf_scan. */
extern const struct chunk_scanner perf_scanner;

#endif
