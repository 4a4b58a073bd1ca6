/* The costs of source lines or instructions in any profile: loaded, selected, filtered, summed or
 * compared. They are worked out on request, from the profile's lineage. */
#ifndef QUERY_LINES_LINES_H
#define QUERY_LINES_LINES_H

#include "model/profile.h"

/* What makes a row. A sample counts once in a row, however many of its frames are there. */
enum line_grain {
    BY_FUNCTION_LINE,    /* a function, a file and a line */
    BY_FUNCTION_ADDRESS, /* a function, a binary and an address */
    BY_FILE_LINE,        /* a file and a line, in whichever function */
    BY_ADDRESS           /* a binary and an address; the row has the innermost frame's line */
};

static inline bool is_by_address(enum line_grain grain)
{
    return grain == BY_FUNCTION_ADDRESS || grain == BY_ADDRESS;
}

/* A line's self cost includes that of the hidden functions that it is known to call. */
struct line_total {
    function_id function; /* as the profile now has it; if the row has several, the first */
    struct frame frame;   /* its line is 0 for the cost whose line is not known */
    int64_t self, total;
};

typedef VEC(struct line_total) line_total_vec;

struct line_totals {
    line_total_vec rows;
    /* The file has added up its lines, and a filter has kept a part of what they were added for. */
    bool is_estimate;
};

/* Whether the file behind a column says anything about lines or addresses. */
bool profile_has_lines(const struct profile *profile, metric_id column);

/* The rows have the largest total first, and are to be freed. */
struct line_totals lines_tally(const struct profile *profile, metric_id column,
                               enum line_grain grain);

#endif
