/* pprof's protocol buffer: the numbers of its fields, and what the reader and writer agree on. */
#ifndef FORMATS_PPROF_PPROF_H
#define FORMATS_PPROF_PPROF_H

#include "formats/format.h"

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_KEEP_FRAMES,
    PROFILE_TIME,
    PROFILE_DURATION,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_TYPE,
    PROFILE_FIELDS
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_STRING, LABEL_NUMBER, LABEL_UNIT };
enum {
    MAPPING_ID = 1,
    MAPPING_START,
    MAPPING_LIMIT,
    MAPPING_OFFSET,
    MAPPING_FILE,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { ROUTINE_ID = 1, ROUTINE_NAME, ROUTINE_SYMBOL, ROUTINE_FILE, ROUTINE_START_LINE };

/* `pprof -diff_base` gives this label the value "true" in the samples of the baseline. */
#define BASE_LABEL "pprof::base"

/* An export keeps what has no field in comments that begin with '#', which pprof does not show:
 * a note on each metric, in order, and "ID FLAGS LOCATION" after this for a function that has flags
 * or a location other than file:line. Its mappings are named by whole modules. */
#define FUNCTION_NOTE_START "# proftui function "

/* A pprof function has one file. One of ours with lines in a second file is written again for that
 * file, and "ID ORIGINAL_ID" after this joins the two. */
#define SAME_NOTE_START "# proftui same "

bool pprof_read(struct load *load);
bool pprof_write(const struct export *export);

#endif
