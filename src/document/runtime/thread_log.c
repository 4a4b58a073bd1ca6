#include "document/runtime/thread_log.h"

#include <assert.h>

void thread_log_approach(struct thread_log *log, int64_t time, uint32_t thread)
{
    assert(thread < HASKELL_THREAD_LIMIT && time >= log->last_time);
    const int64_t longest_wait = UINT32_MAX >> THREAD_CHANGE_BITS;

    for (int64_t left = (time - log->last_time) >> THREAD_TIME_BITS; left > 0;) {
        const int64_t wait = MIN(left, longest_wait);
        vec_push(&log->words, (uint32_t)wait << THREAD_CHANGE_BITS | THREAD_LOG_WAIT);
        log->last_time += wait << THREAD_TIME_BITS;
        left -= wait;
    }

    if (thread != log->last_thread)
        vec_push(&log->words, thread << THREAD_CHANGE_BITS | THREAD_LOG_JUMP);
    log->last_thread = thread;
}
