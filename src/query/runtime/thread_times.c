#include "query/runtime/thread_times.h"

#include "base/arithmetic.h"
#include "base/progress.h"

/* Where a thread is now. THREAD_FINISHED also stands for one that has not yet appeared. */
struct thread_now {
    enum thread_change state;
    uint32_t capability; /* while it is running */
    int64_t since;
};

struct capability_now {
    struct thread_cursor cursor;
    uint32_t number;
    int64_t running_since;
};

/* Goes through the changes of all capabilities in order of time. Each `since` is read from a clock
 * that runs only during the chosen ranges, so a difference of two is the time that counts. */
struct replay {
    const struct run_part *part;
    size_t range;         /* the first that has not ended */
    int64_t before_range; /* the length of those that have */

    struct thread_now *threads;
    struct thread_times *times;

    struct capability_now **queue; /* a binary heap, with the earliest next change first */
    size_t queued;
};

/* `time` is never earlier than at the call before. */
static inline int64_t read_clock(struct replay *replay, int64_t time, bool *is_chosen)
{
    const struct run_part *part = replay->part;
    while (replay->range < part->range_count && part->ranges[replay->range].end <= time) {
        const struct time_range ended = part->ranges[replay->range++];
        replay->before_range += ended.end - ended.start;
    }

    *is_chosen = replay->range < part->range_count && part->ranges[replay->range].start <= time;
    if (!*is_chosen)
        return replay->before_range;
    return replay->before_range + (time - part->ranges[replay->range].start);
}

/* Running is not added here but by the capability, which alone knows for sure when a run ends. */
static inline void change_state(struct replay *replay, uint32_t thread, enum thread_change state,
                                int64_t clock)
{
    struct thread_now *now = &replay->threads[thread];
    if (now->state != THREAD_FINISHED && now->state != THREAD_RUNNING)
        replay->times[thread].nanoseconds[now->state] += clock - now->since;

    now->state = state;
    now->since = clock;
}

static inline bool is_blocked(enum thread_change state)
{
    return state > THREAD_READY && state < THREAD_FINISHED && state != THREAD_IN_FOREIGN_CALL;
}

/* A thread may be woken twice, once by the capability that asks for it and once by its own. */
static inline bool makes_ready(enum thread_change change, enum thread_change state)
{
    return change == THREAD_CREATED ? state == THREAD_FINISHED : is_blocked(state);
}

static inline void apply_change(struct replay *replay, struct capability_now *capability)
{
    const uint32_t thread = capability->cursor.thread;
    const enum thread_change change = capability->cursor.change;
    struct thread_now *now = &replay->threads[thread];
    bool is_chosen;
    const int64_t clock = read_clock(replay, capability->cursor.time, &is_chosen);

    if (change == THREAD_RUNNING) {
        change_state(replay, thread, THREAD_RUNNING, clock);
        now->capability = capability->number;
        capability->running_since = clock;
    } else if (thread_change_is_stop(change)) {
        /* Only in a damaged log can a thread run in several places at once, and so overflow. */
        int64_t *running = &replay->times[thread].nanoseconds[THREAD_RUNNING];
        *running = saturating_add(*running, clock - capability->running_since);
        if (is_chosen && change != THREAD_FINISHED)
            replay->times[thread].stops[change]++;

        /* With a coarse clock, its next run on another capability can seem to have come first. */
        if (now->capability == capability->number)
            change_state(replay, thread, change, clock);
    } else if (makes_ready(change, now->state)) {
        change_state(replay, thread, THREAD_READY, clock);
    }
}

static inline bool comes_first(const struct capability_now *a, const struct capability_now *b)
{
    if (a->cursor.time != b->cursor.time)
        return a->cursor.time < b->cursor.time;
    return a->number < b->number;
}

static inline void sift_down(struct replay *replay, size_t at)
{
    struct capability_now **queue = replay->queue;
    for (size_t child = 2 * at + 1; child < replay->queued; child = 2 * at + 1) {
        if (child + 1 < replay->queued && comes_first(queue[child + 1], queue[child]))
            child++;
        if (comes_first(queue[at], queue[child]))
            return;

        struct capability_now *parent = queue[at];
        queue[at] = queue[child];
        queue[child] = parent;
        at = child;
    }
}

static void replay_changes(struct replay *replay, const struct runtime *runtime)
{
    const size_t count = runtime->thread_logs.count;
    struct capability_now *capabilities = memory_zeroed(count, sizeof *capabilities);
    replay->queue = memory_alloc(count, sizeof(struct capability_now *));
    for (uint32_t i = 0; i < count; i++) {
        capabilities[i].number = i;
        capabilities[i].cursor.log = &runtime->thread_logs.at[i];
        if (thread_cursor_advance(&capabilities[i].cursor))
            replay->queue[replay->queued++] = &capabilities[i];
    }
    for (size_t i = replay->queued; i-- > 0;)
        sift_down(replay, i);

    for (uint64_t step = 0; replay->queued && progress_step(step, 0); step++) {
        struct capability_now *first = replay->queue[0];
        apply_change(replay, first);
        if (!thread_cursor_advance(&first->cursor))
            replay->queue[0] = replay->queue[--replay->queued];
        sift_down(replay, 0);
    }

    free(replay->queue);
    free(capabilities);
}

int64_t thread_times_life(const struct thread_times *times)
{
    int64_t life = 0;
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        life = saturating_add(life, times->nanoseconds[state]);
    return life;
}

int64_t thread_times_waits(const struct thread_times *times)
{
    int64_t waits = 0;
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        if (is_blocked((enum thread_change)state))
            waits += times->stops[state];
    return waits;
}

struct thread_times *thread_times_measure(const struct run_part *part)
{
    const struct runtime *runtime = part->runtime;
    const size_t count = runtime->threads.count;
    struct replay replay = {.part = part,
                            .threads = memory_zeroed(count, sizeof *replay.threads),
                            .times = memory_zeroed(count, sizeof *replay.times)};
    for (size_t thread = 0; thread < count; thread++)
        replay.threads[thread].state = THREAD_FINISHED;

    replay_changes(&replay, runtime);

    bool is_chosen;
    const int64_t end = read_clock(&replay, part->tracks->extent.end - 1, &is_chosen);
    for (uint32_t thread = 0; thread < count; thread++)
        change_state(&replay, thread, THREAD_FINISHED, end);

    free(replay.threads);
    return replay.times;
}
