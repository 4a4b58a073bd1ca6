/* A second thread that does numbered jobs in order, while the first goes on with its own work.
 *
 *     caller   |fill 0|fill 1|fill 2|fill 3|      |fill 4|
 *     relay           |run 0   |run 1   |run 2   |run 3   |run 4   |
 *
 * What a job uses is the relay's from when it is handed over until it has been waited for. */
#ifndef BASE_RELAY_H
#define BASE_RELAY_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

struct relay {
    void (*run)(void *context, size_t job);
    void *context;
    bool has_thread; /* without one, a job is run as it is handed over */
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t handed_over, finished; /* numbers of jobs */
    bool is_ending;
};

/* It may not move until it has ended. */
void relay_start(struct relay *relay, void (*run)(void *context, size_t job), void *context);

/* The same with no thread, for work that is too little to pay for one. */
void relay_start_alone(struct relay *relay, void (*run)(void *context, size_t job), void *context);

/* Hands over the next job. The first is job 0. */
void relay_hand_over(struct relay *relay);

/* Returns when a job that was handed over is finished. */
void relay_wait_for(struct relay *relay, size_t job);

/* Finishes every job, and the thread. */
void relay_end(struct relay *relay);

#endif
