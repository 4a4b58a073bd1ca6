/* Turns pprof's locations into functions and frames, each when a sample first uses it. */
#ifndef FORMATS_PPROF_LOCATIONS_H
#define FORMATS_PPROF_LOCATIONS_H

#include "formats/pprof/tables.h"
#include "model/stacks.h"

/* One level of a stack. */
struct level {
    function_id function;
    frame_id frame;
};

/* A location has several levels where functions were inlined, the innermost first. */
struct level_range {
    uint32_t first, count;
};

/* What has been worked out for one of the file's functions. */
struct routine {
    bool resolved;
    uint64_t mapping; /* the one that `function` was made for */
    function_id function;
    const char *file; /* NULL if it has none */
    struct text note; /* from FUNCTION_NOTE_START */
    uint64_t same_as; /* from SAME_NOTE_START, or 0 */
};

struct locations {
    const struct tables *tables;
    struct functions *functions;
    struct stacks *stacks;
    bool own_export;
    bool incomplete; /* something that a location refers to is not in the file */
    bool has_frames; /* some location so far has had a line or an address */
    VEC(struct level) levels;
    struct level_range *ranges; /* by position, and one more for any location that is missing */
    struct routine *routines;   /* by position */
    struct buffer scratch;
};

void locations_start(struct locations *locations, const struct tables *tables,
                     struct functions *functions, struct stacks *stacks, bool own_export);
void locations_resolve(struct locations *locations, uint32_t position);
void locations_free(struct locations *locations);

/* Never empty. */
static inline struct level_range locations_find(struct locations *locations, uint64_t id)
{
    const struct table *table = &locations->tables->locations;
    const uint32_t found = table_find(table, id);
    const uint32_t position = MIN(found, (uint32_t)table->messages.count);

    if (locations->ranges[position].count == 0)
        locations_resolve(locations, position);
    return locations->ranges[position];
}

#endif
