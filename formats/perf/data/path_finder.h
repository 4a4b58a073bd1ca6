/* Numbers the sites and the paths of samples. That is mostly waiting for two large hash tables, and
 * takes longer than all else in the walk, so it is done in batches on a second thread: 200 ms
 * for 360,000 samples. */
#ifndef FORMATS_PERF_DATA_PATH_FINDER_H
#define FORMATS_PERF_DATA_PATH_FINDER_H

#include "base/relay.h"
#include "formats/perf/data/paths.h"

struct batched_sample {
    uint32_t depth;
    unsigned traits;
};

struct path_batch {
    VEC(struct batched_sample) samples;
    object_places places; /* of each sample in turn, leaf first */
};

enum { PATH_BATCHES = 8 };

struct path_finder {
    struct paths *paths;
    struct relay relay;
    struct path_batch batches[PATH_BATCHES]; /* a ring */
    size_t filling;                          /* the number of the batch that samples go to */
};

/* Until it has ended, only the faults of `paths` may be touched. */
void path_finder_start(struct path_finder *finder, struct paths *paths);

/* Takes the next sample's places, leaf first. */
void path_finder_add(struct path_finder *finder, const object_places *places, unsigned traits);

/* Every sample then has its entry in the paths' `of_sample`. */
void path_finder_end(struct path_finder *finder);

#endif
