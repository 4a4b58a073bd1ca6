/* A speedscope file as it is written. The frames may follow the stacks that use them, and a unit
 * the numbers that are in it, so nothing is interpreted until all of it has been read. */
#ifndef FORMATS_SPEEDSCOPE_CONTENTS_H
#define FORMATS_SPEEDSCOPE_CONTENTS_H

#include "formats/speedscope/frames.h"
#include "model/builder.h"

/* One of the file's "profiles": a thread, or a metric. */
struct track {
    struct buffer name, unit;
    struct buffer note; /* in our own files, the metric_note that describes it */
    bool evented;
    id_vec stacks;               /* of each sample, or the one left open by each event */
    VEC(struct decimal) numbers; /* the weight of each sample, or the time of each event */
};

struct contents {
    struct frame_list frames;
    struct builder stacks; /* its "functions" are indexes of `frames` */
    VEC(struct track) tracks;
    size_t active_track;
    struct buffer name, exporter, covers;
    bool damaged;
};

/* Reads as much as can be trusted, and warns of the rest. Each track ends up with as many numbers
 * as stacks. */
void contents_read(struct contents *contents, struct load *load);
void contents_free(struct contents *contents);

#endif
