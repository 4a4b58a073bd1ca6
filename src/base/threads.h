/* Work on other threads. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* False if the system has no thread to spare. The terminal's signals stay with the first thread. */
bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument);

/* For a thread that only speeds work up: false if every core is in use already. The program's first
 * thread has one from the start. */
bool core_claim(void);
void core_release(void);

/* Numbered jobs that run on all cores, while the calling thread takes their results in order.
 *
 *     worker 1   |run 0           |run 3  |
 *     worker 2   |run 1 |run 2        |run 4  |
 *     caller                      |0|1|2  |3| |4|
 *
 * So the outcome cannot depend on which job finishes first. What a job tells base/progress.h
 * reaches the caller's watcher, and a cancel reaches the job. */
struct jobs {
    size_t count;
    void *context;
    void (*run)(void *context, size_t job);
    bool (*take)(void *context, size_t job); /* false cancels the later jobs */
};

/* False if a job was not taken. Either way no job is running any more. */
bool jobs_run(const struct jobs *jobs);

#endif
