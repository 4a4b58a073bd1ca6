/* What happened to Haskell threads on one capability, in order of time.
 *
 *     time     100       340       350       900     910
 *     thread   5         5         7         5       7
 *     change   RUNNING   ON_MVAR   RUNNING   WOKEN   FINISHED
 *
 * A busy program logs a million of these a second. Each is therefore kept as its distance from the
 * one before, in time and in thread, which mostly fits in four bytes:
 *
 *     bits     31..12        11..4             3..0
 *              nanoseconds   threads, + 128    change
 *
 * What does not fit goes into a word before it. A log can so only be read from its start. */
#ifndef DOCUMENT_RUNTIME_THREAD_LOG_H
#define DOCUMENT_RUNTIME_THREAD_LOG_H

#include "base/vec.h"

#include <stdbool.h>

enum thread_change {
    /* The thread starts to run here. */
    THREAD_RUNNING,

    /* It stops running, and is then in this state. */
    THREAD_READY, /* it waits only for a capability, or for a collection to end */
    THREAD_ON_MVAR,
    THREAD_ON_STM,
    THREAD_ON_BLACK_HOLE,
    THREAD_IN_FOREIGN_CALL,
    THREAD_ON_IO,
    THREAD_IN_DELAY,
    THREAD_ON_OTHER, /* throwTo, or a reason that a newer GHC has added */
    THREAD_FINISHED,

    /* These come from whichever capability caused them. */
    THREAD_CREATED,
    THREAD_WOKEN,

    /* Internal. The rest of the word is a wait, in units of 2^20 nanoseconds, or a thread. */
    THREAD_LOG_WAIT,
    THREAD_LOG_JUMP
};

/* The states that time is spent in are the changes before THREAD_FINISHED. */
enum { THREAD_STATE_COUNT = THREAD_FINISHED };

enum {
    THREAD_CHANGE_BITS = 4,
    THREAD_STEP_BITS = 8,
    THREAD_TIME_BITS = 20,
    THREAD_STEP_BIAS = 1 << (THREAD_STEP_BITS - 1),
    HASKELL_THREAD_LIMIT = 1 << (32 - THREAD_CHANGE_BITS)
};

/* A zeroed log is empty. */
struct thread_log {
    id_vec words;
    int64_t last_time;
    uint32_t last_thread;
};

/* Adds the words that bring the log within one word of `time` and `thread`. */
void thread_log_approach(struct thread_log *log, int64_t time, uint32_t thread);

/* A time earlier than the last counts as the last. `thread` indexes runtime.threads. */
static inline void thread_log_add(struct thread_log *log, int64_t time, uint32_t thread,
                                  enum thread_change change)
{
    time = MAX(time, log->last_time);
    const bool is_far = (time - log->last_time) >> THREAD_TIME_BITS ||
                        (thread - log->last_thread + THREAD_STEP_BIAS) >> THREAD_STEP_BITS;
    if (is_far)
        thread_log_approach(log, time, thread);

    const uint32_t distance = (uint32_t)(time - log->last_time);
    const uint32_t step = thread - log->last_thread + THREAD_STEP_BIAS;
    vec_push(&log->words, (distance << THREAD_STEP_BITS | step) << THREAD_CHANGE_BITS | change);
    log->last_time = time;
    log->last_thread = thread;
}

/* Reads a log. Set `log` in a zeroed cursor, and then advance it to the first change. */
struct thread_cursor {
    const struct thread_log *log;
    size_t next;
    int64_t time;
    uint32_t thread;
    enum thread_change change;
};

/* False at the end of the log. */
static inline bool thread_cursor_advance(struct thread_cursor *cursor)
{
    while (cursor->next < cursor->log->words.count) {
        const uint32_t word = cursor->log->words.at[cursor->next++];
        const uint32_t rest = word >> THREAD_CHANGE_BITS;
        cursor->change = word % (1U << THREAD_CHANGE_BITS);

        if (cursor->change == THREAD_LOG_WAIT) {
            cursor->time += (int64_t)rest << THREAD_TIME_BITS;
        } else if (cursor->change == THREAD_LOG_JUMP) {
            cursor->thread = rest;
        } else {
            cursor->time += rest >> THREAD_STEP_BITS;
            cursor->thread += rest % (1U << THREAD_STEP_BITS) - THREAD_STEP_BIAS;
            return true;
        }
    }
    return false;
}

static inline bool thread_change_is_stop(enum thread_change change)
{
    return change >= THREAD_READY && change <= THREAD_FINISHED;
}

#endif
