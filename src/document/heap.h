/* A heap profile: the live bytes of each band at a series of censuses. */
#ifndef DOCUMENT_HEAP_H
#define DOCUMENT_HEAP_H

#include "base/error.h"
#include "base/trend.h"
#include "model/profile.h"

typedef uint32_t band_id;

struct band {
    struct text name;            /* as a .hp file would write it, such as "(281)go/build" */
    uint32_t first_frame, depth; /* a range of heap.frames, outermost first */
    struct text closure_type;    /* with -hi: THUNK, FUN, CONSTR..., as a literal; or empty */
    struct text retainers;       /* with -hr: its stacks, as in "M.go < M.main; M.CAF"; or empty */
    int64_t most;                /* its largest size at any census */
    struct trend trend;          /* of its size, until the program begins to wind down */
};

struct census {
    int64_t nanoseconds; /* since the program started */
    size_t first, count; /* a range of heap.sample_band and heap.sample_bytes */
    int64_t total;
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

/* Sorts the censuses, drops the empty ones at either end, and finds the peak and how each band
 * went. An empty census between two others stays, since the heap did fall to nothing there. */
void heap_finish(struct heap *heap);
void heap_free(struct heap *heap);

/* The size of every band at one census, to be freed. */
int64_t *heap_sizes(const struct heap *heap, size_t census);

/* One census as an ordinary profile, whose one metric is heap_metric. */
struct profile *heap_profile(const struct heap *heap, size_t census, struct functions *functions,
                             struct error *error);

extern const struct metric heap_metric;

#endif
