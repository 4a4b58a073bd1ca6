/* Replays a program's allocations and frees in one pass. heaptrack numbers each pair of a size and
 * a stack, here called a kind, and an event only names one.
 *
 * The peak is not known until the end, and copying every count at each new high would be slow. So
 * the highs are numbered, and a kind saves its count when it first changes after one. */
#ifndef FORMATS_HEAP_REPLAY_H
#define FORMATS_HEAP_REPLAY_H

#include "formats/heap/recorder.h"

/* All that an event touches, in one cache line. */
struct kind {
    int64_t size;
    int64_t live, allocations, temporary; /* in blocks */
    int64_t live_at_peak;                 /* out of date unless `high` is the latest */
    uint64_t high;
    int64_t live_at_mark;
    uint32_t stack;
    bool has_changed; /* since the last mark */
};

/* What a kind did to its stack between two marks. There are millions, so they are kept small. */
struct marked_change {
    uint32_t stack;
    int32_t bytes; /* or LARGE_CHANGE, for the next of the replay's `large_changes` */
};

/* A time that may become a census. */
struct mark {
    int64_t time;
    size_t change_count;
};

/* Zeroed, nothing has happened. */
struct replay {
    struct kind *kinds; /* in `kind_memory`, from the start of a cache line */
    size_t kind_count;
    struct buffer kind_memory;

    int64_t bytes, peak_bytes;
    uint64_t high;           /* how many times the heap has been larger than ever */
    uint64_t just_allocated; /* one more than the kind of the last event, or 0 after a free */
    bool overflowed;

    int64_t time;
    id_vec changed; /* the kinds that have changed since the last mark */
    VEC(struct marked_change) changes;
    VEC(int64_t) large_changes;
    VEC(struct mark) marks;

    uint64_t timed_high; /* the high that these two describe */
    int64_t peak_time;
    size_t marks_before_peak;
};

struct heap_event {
    uint32_t kind;
    bool is_allocation;
};

void replay_add_kind(struct replay *replay, int64_t size, uint32_t stack);

/* Starts to fetch a kind that an event will soon name. This and the like for stacks save 16% of the
 * load of big.heaptrack.zst. */
static inline void replay_expect(const struct replay *replay, uint32_t kind)
{
    __builtin_prefetch(&replay->kinds[kind], 1);
}

/* Returns how many it took, which is fewer if it meets an event that cannot be. */
size_t replay_events(struct replay *replay, const struct heap_event *events, size_t count);

/* Moves the clock on, to a time in nanoseconds. */
void replay_tick(struct replay *replay, int64_t time);

/* Gives the document its censuses and its profile. */
bool replay_finish(struct replay *replay, struct heap_recorder *recorder, struct load *load);
void replay_free(struct replay *replay);

#endif
