/* Turns pprof's locations into functions and source lines, each when a sample first uses it. */
#ifndef FORMATS_PPROF_FRAMES_H
#define FORMATS_PPROF_FRAMES_H

#include "formats/pprof/tables.h"

struct listed_frame {
    function_id function;
    uint32_t line; /* its place in the document's line costs, or NO_ID */
};

/* A location has several frames where functions were inlined, the innermost first. */
struct frame_range {
    uint32_t first, count;
};

/* What has been worked out for one of the file's functions. */
struct routine {
    bool resolved;
    uint64_t mapping; /* the one that `function` was made for */
    function_id function;
    uint32_t file; /* in `files`, or NO_ID */
    struct text note;
};

struct frames {
    const struct tables *tables;
    struct load *load;
    bool own_export;
    bool incomplete; /* something that a frame refers to is not in the file */
    VEC(struct listed_frame) all;
    struct frame_range *of_location; /* by position, and one more for any that is missing */
    struct routine *routines;        /* by position */
    struct interner files;
    struct map lines; /* by file and number */
    struct buffer scratch;
};

void frames_start(struct frames *frames, const struct tables *tables, struct load *load,
                  bool own_export);
void frames_resolve(struct frames *frames, uint32_t position);
void frames_free(struct frames *frames);

/* Never empty. */
static inline struct frame_range frames_at(struct frames *frames, uint64_t location)
{
    const struct table *locations = &frames->tables->locations;
    const uint32_t found = table_find(locations, location);
    const uint32_t position = MIN(found, (uint32_t)locations->messages.count);
    if (frames->of_location[position].count == 0)
        frames_resolve(frames, position);
    return frames->of_location[position];
}

#endif
