/* A heap profile: the live bytes of each band at a series of censuses.
 *
 * A sample is one band's size at one census. Each is packed as two numbers: how far its band is
 * from that of the sample before, and its bytes. The 50 million samples of a 1.2 GB file take 2.3
 * bytes each like this, against 12 in plain arrays.
 *
 *     census     0                        1
 *     band       0       1       2        0       2
 *     samples    +0 64   +1 16   +1 24    +0 80   +2 24 */
#ifndef DOCUMENT_HEAP_H
#define DOCUMENT_HEAP_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/packed_number.h"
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
    int64_t nanoseconds;  /* since the program started, or in the units of heap.clock */
    size_t offset, count; /* of its samples, in heap.samples */
    int64_t total;
    size_t change_count; /* of heap.stacks, up to this census */
    bool is_total_only;  /* the profiler did not look at stacks, so one band stands for them all */
};

/* The census that is being read. */
struct open_census {
    size_t offset, count;
    int64_t total;
    band_id last_band;
    bool overflowed;
};

/* A zeroed heap is empty. */
struct heap {
    const char *breakdown; /* what the bands are, such as "cost-centre stack" */
    const char *estimate;  /* why the totals of callers are too low, or NULL if they are not */
    bool lacks_a_band;     /* the totals of the censuses are too low as well */
    VEC(struct band) bands;
    id_vec frames;
    VEC(struct census) censuses; /* in order of time, from the first with a band to the last */
    struct buffer samples;
    struct open_census open;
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
    struct open_census *open = &heap->open;
    char *to = buffer_room(&heap->samples, (size_t)2 * LONGEST_PACKED_NUMBER);
    to = pack_number(to, (uint64_t)band - open->last_band);
    to = pack_number(to, (uint64_t)bytes);
    heap->samples.count = (size_t)(to - heap->samples.at);

    open->count++;
    open->last_band = band;
    open->overflowed |= __builtin_add_overflow(open->total, bytes, &open->total);
}

/* Makes a census of the samples added since the last one. If their sum overflows they are dropped,
 * and the result is false. */
bool heap_end_census(struct heap *heap, int64_t nanoseconds);
/* Forgets those samples instead. */
void heap_drop_census(struct heap *heap);

/* Sorts the censuses, and finds the peak and how each band went. The empty censuses that GHC writes
 * at either end are dropped. One between two others stays, since the heap did fall to nothing.
 * After a cancel the bands are unfinished, and the load fails. */
void heap_finish(struct heap *heap);
void heap_free(struct heap *heap);

/* Goes through the samples of one census. A band may come more than once. */
struct census_cursor {
    band_id band;
    int64_t bytes;
    const unsigned char *next;
    size_t left;
};

struct census_cursor census_cursor_start(const struct heap *heap, size_t census);

/* Moves to the next sample, which at the start is the first. False if there is none. */
static inline bool census_cursor_advance(struct census_cursor *cursor)
{
    if (cursor->left == 0)
        return false;

    cursor->left--;
    cursor->band += (band_id)unpack_number(&cursor->next);
    cursor->bytes = (int64_t)unpack_number(&cursor->next);
    return true;
}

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
