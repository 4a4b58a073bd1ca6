/* Finds the path of each sample: from its address alone, its call chain, its branch records, or its
 * copy of the registers and the stack. */
#ifndef FORMATS_PERF_DATA_CHAIN_H
#define FORMATS_PERF_DATA_CHAIN_H

#include "formats/perf/data/paths.h"
#include "formats/perf/data/sample.h"
#include "formats/perf/data/survey.h"
#include "symbols/unwind.h"

struct chain_maker {
    struct survey *survey;
    struct chain_faults *faults;
    enum processor processor;
    bool knows_processor;
    uint32_t object;       /* of the latest frame */
    struct binary *binary; /* of that */

    /* The sample in hand. */
    task_id process;
    uint64_t time;
    object_places places; /* leaf first */
    bool has_user_frames;
};

/* Fails the load if the recording's stacks cannot be unwound. It must be freed even so. */
bool chain_maker_start(struct chain_maker *maker, struct survey *survey,
                       struct chain_faults *faults);

/* Leaves the sample's places in the maker, and returns the traits of its path. */
unsigned chain_make(struct chain_maker *maker, const struct perf_sample *sample, task_id process,
                    uint64_t time);

void chain_maker_free(struct chain_maker *maker);

#endif
