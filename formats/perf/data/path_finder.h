/* Numbers the sites and the paths of samples. Each is mostly waiting for a large hash table, and
 * takes 70 ms for 360,000 samples, so batches of samples pass through a thread for each:
 *
 *     the reader -> places -> site_finder -> sites -> path_finder -> paths */
#ifndef FORMATS_PERF_DATA_PATH_FINDER_H
#define FORMATS_PERF_DATA_PATH_FINDER_H

#include "base/relay.h"
#include "formats/perf/data/paths.h"

struct batched_sample {
    uint32_t depth;
    unsigned traits; /* TREE_ROOT if it has no places, which makes its path the empty stack */
};

struct path_batch {
    VEC(struct batched_sample) samples;
    object_places places; /* of each sample in turn, leaf first */
    id_vec sites;         /* of those, in the opposite order */
};

enum { PATH_BATCHES = 8 };

struct path_finder {
    struct paths *paths;
    struct relay site_finder, path_finder;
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
