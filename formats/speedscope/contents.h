/* A speedscope file as it is written. The frames may follow the stacks that use them, and a unit
 * the numbers that are in it, so nothing is interpreted until all of it has been read. */
#ifndef FORMATS_SPEEDSCOPE_CONTENTS_H
#define FORMATS_SPEEDSCOPE_CONTENTS_H

#include "formats/speedscope/frames.h"
#include "model/builder.h"

/* One of the file's "profiles": what one thread has of one metric. */
struct listed_profile {
    struct buffer name, unit;
    bool evented;
    id_vec stacks;               /* of each sample, or the one left open by each event */
    VEC(struct decimal) numbers; /* the weight of each sample, or the time of each event */
    struct decimal start;

    /* The keys of our own files, which speedscope.h describes. */
    struct buffer note;
    bool weights_are_durations;
    VEC(int64_t) time_deltas;
    id_vec label_sets;
};

struct contents {
    struct frame_list frames;
    struct builder stacks; /* its "functions" are indexes of `frames` */
    VEC(struct listed_profile) profiles;
    size_t active_profile;
    struct buffer name, exporter, covers;
    struct labels labels;
    id_vec label_sets; /* those of `labels`, in the file's order */
    bool damaged;
};

/* Reads as much as can be trusted, and warns of the rest. Each profile ends up with as many numbers
 * as stacks. */
void contents_read(struct contents *contents, struct load *load);
void listed_profile_free_samples(struct listed_profile *profile);
void contents_free(struct contents *contents);

#endif
