/* A Firefox Profiler file as it is written. Its tables refer to each other and come in any order,
 * so nothing is interpreted until all of it has been read.
 *
 *     sample -> stack -> frame -> location, a string        as Gecko writes it ("raw")
 *                 |        `----> function -> name, file    as the profiler saves it ("processed")
 *                 `-> the caller's stack
 *
 * A raw table is rows with a schema, and a processed one is columns. Both end up as columns. */
#ifndef FORMATS_FIREFOX_CONTENTS_H
#define FORMATS_FIREFOX_CONTENTS_H

#include "formats/format.h"

#include <math.h>

enum column {
    SAMPLE_STACK,
    SAMPLE_TIME,
    SAMPLE_TIME_DELTA,
    SAMPLE_WEIGHT,
    MARKER_NAME,
    MARKER_START,
    MARKER_END,
    MARKER_PHASE,
    MARKER_OWN_NAME, /* the name that a program gave it: a string's index, or -1 less an own name's
                      */
    STACK_FRAME,
    STACK_PREFIX,
    STACK_PREFIX_OFFSET,
    FRAME_LOCATION,
    FRAME_FUNCTION,
    FRAME_ADDRESS,
    FRAME_LINE,
    FRAME_LIBRARY,
    FUNC_NAME,
    FUNC_RESOURCE,
    FUNC_FILE,
    FUNC_SOURCE,
    FUNC_LINE,
    FUNC_COLUMN,
    RESOURCE_LIBRARY,
    RESOURCE_NAME,
    RESOURCE_TYPE,
    SOURCE_FILE,
    COLUMN_COUNT
};

/* What is null, or no number, is NAN. */
typedef VEC(double) number_vec;

struct library {
    struct text name, path, code_id;
    uint64_t start, end, offset; /* where it was loaded; only in a raw file */
};

/* Those of a thread, or those that the threads of a process share. */
struct tables {
    number_vec columns[COLUMN_COUNT];
    VEC(struct text) strings;
    VEC(struct library) libraries;
};

struct listed_thread {
    uint32_t process;
    struct text name, id, process_name, process_id, weight_type;
    struct tables tables;
};

/* A raw file holds a whole profile for each process. A processed one has only one of these. */
struct listed_process {
    struct tables shared;
    double interval, start_time; /* in milliseconds; NAN if the file does not say */
    struct text product, time_unit;
};

struct firefox_contents {
    VEC(struct listed_process) processes;
    VEC(struct listed_thread) threads;
    VEC(struct text) own_names;
    struct arena strings;
    bool damaged;
};

/* Reads as much as can be trusted, and warns of the rest. There is always a first process. */
void firefox_contents_read(struct firefox_contents *contents, struct load *load);
void firefox_contents_free(struct firefox_contents *contents);

/* The tables that one thread uses. Over the years each has moved from the threads to the file. */
struct thread_tables {
    const struct tables *own, *shared;
};

static inline const number_vec *tables_column(struct thread_tables tables, enum column column)
{
    const number_vec *own = &tables.own->columns[column];
    return own->count ? own : &tables.shared->columns[column];
}

/* `row` may be NO_ID. */
static inline double tables_number(struct thread_tables tables, enum column column, uint32_t row)
{
    const number_vec *numbers = tables_column(tables, column);
    return row < numbers->count ? numbers->at[row] : NAN;
}

/* NO_ID for a null, a negative number or a row that is not there. */
static inline uint32_t tables_index(struct thread_tables tables, enum column column, uint32_t row)
{
    const double number = tables_number(tables, column, row);
    return number >= 0 && number < NO_ID ? (uint32_t)number : NO_ID;
}

/* Its `at` is NULL if there is no such string. */
static inline struct text tables_string(struct thread_tables tables, enum column column,
                                        uint32_t row)
{
    const struct tables *holder = tables.own->strings.count ? tables.own : tables.shared;
    const uint32_t index = tables_index(tables, column, row);
    return index < holder->strings.count ? holder->strings.at[index] : (struct text){0};
}

#endif
