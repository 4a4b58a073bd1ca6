/* The first walk over a recording, which gathers all but the samples. Those can then be read in the
 * order of the file, with no need to hold and sort them. */
#ifndef FORMATS_PERF_DATA_SURVEY_H
#define FORMATS_PERF_DATA_SURVEY_H

#include "formats/perf/data/attributes.h"
#include "formats/perf/data/objects.h"
#include "formats/perf/data/tasks.h"

struct survey {
    struct load *load;
    struct attributes attributes;
    struct objects objects;
    struct tasks tasks;
    char *architecture; /* as uname -m gives it; may be NULL */
    bool has_times;     /* on all records; see tasks.h */
    bool has_counts;    /* it is from `perf stat record` */
    uint64_t lost_records, lost_samples;

    /* Since Linux 6.19, the user part of a call chain may follow its sample in a record of its
     * own. */
    struct interner deferred_chains;
    struct map deferred_by_cookie;
};

/* It must be freed even if this fails. */
bool survey_take(struct survey *survey, const struct perf_file *file, struct load *load);
void survey_free(struct survey *survey);

/* Fails the load, and says how perf itself can turn the recording into something readable. */
bool survey_refuse(const struct survey *survey, const char *what);

#endif
