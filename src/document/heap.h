/* A heap profile: the live bytes of each band at a series of censuses. */
#ifndef DOCUMENT_HEAP_H
#define DOCUMENT_HEAP_H

#include "base/error.h"
#include "base/trend.h"
#include "document/heap_stacks.h"
#include "model/profile.h"

typedef uint32_t band_id;

struct band {
    struct text name;            /* as a .hp file would write it, such as "(281)go/build" */
    uint32_t first_frame, depth; /* a range of heap.frames, outermost first */
    struct text closure_type;    /* with -hi: THUNK, FUN, CONSTR..., as a literal; or empty */
    struct text retainers;       /* with -hr: its stacks, as in "M.go < M.main; M.CAF"; or empty */
    int64_t most;                /* its largest size at any census */
    struct trend trend;          /* of its size, until the program begins to wind down */
    bool is_whole_heap;          /* the one band of the censuses that are only totals */
};

struct census {
    int64_t nanoseconds; /* since the program started, or in the units of heap.clock */
    size_t first, count; /* a range of heap.sample_band and heap.sample_bytes */
    int64_t total;
    size_t change_count; /* of heap.stacks, up to this census */
    bool is_total_only;  /* the profiler did not look at stacks, so one band stands for them all */
};

/* A zeroed heap is empty. */
struct heap {
    const char *breakdown; /* what the bands are, such as "cost-centre stack" */
    const char *estimate;  /* why the totals of callers are too low, or NULL if they are not */
    bool lacks_a_band;     /* the totals of the censuses are too low as well */
    VEC(struct band) bands;
    id_vec frames;
    VEC(struct census) censuses; /* in order of time, from the first with a band to the last */
    id_vec sample_band;
    VEC(int64_t) sample_bytes;
    size_t peak; /* the first of the largest censuses */
    struct arena names;

    bool is_native; /* its bands are functions, and its stacks are these: */
    struct heap_stacks stacks;
    const struct metric *clock; /* what the censuses' times count; NULL for nanoseconds */
};

/* Always makes a new band. Its stack is what the tree of a census shows: real frames, or one
 * function named after the band. */
band_id heap_add_band(struct heap *heap, struct text name, const function_id *frames, size_t depth);

/* Adds to the census that is being read. `bytes` is not negative. */
static inline void heap_add_sample(struct heap *heap, band_id band, int64_t bytes)
{
    vec_push(&heap->sample_band, band);
    vec_push(&heap->sample_bytes, bytes);
}

/* Makes a census of the samples added since the last one. False on overflow. */
bool heap_end_census(struct heap *heap, int64_t nanoseconds);

/* Sorts the censuses, and finds the peak and how each band went. The empty censuses that GHC writes
 * at either end are dropped. One between two others stays, since the heap did fall to nothing. */
void heap_finish(struct heap *heap);
void heap_free(struct heap *heap);

/* The nearest census that is more than a total, looking first in one direction, 1 or -1, and then
 * in the other. `census` itself if there is none. */
size_t heap_detailed_census(const struct heap *heap, size_t census, int direction);

/* A band's functions, outermost first. In a native heap they are those of its stack that holds most
 * at a census, or that has changed most since `base_census` if that is in range, as far as
 * the band's own function. */
void heap_band_stack(const struct heap *heap, band_id band, size_t census, size_t base_census,
                     id_vec *functions);

/* The size of every band at one census, to be freed. */
int64_t *heap_sizes(const struct heap *heap, size_t census);

/* One census as an ordinary profile, whose one metric is heap_metric. */
struct profile *heap_profile(const struct heap *heap, size_t census, struct functions *functions,
                             struct error *error);

extern const struct metric heap_metric;

#endif
