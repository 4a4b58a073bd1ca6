#include "base/relay.h"

#include "base/threads.h"

#include <assert.h>

static void *run_jobs(void *argument)
{
    struct relay *relay = argument;
    pthread_mutex_lock(&relay->lock);
    while (relay->finished < relay->handed_over || !relay->is_ending) {
        const size_t job = relay->finished;
        if (job == relay->handed_over) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }

        pthread_mutex_unlock(&relay->lock);
        relay->run(relay->context, job);
        pthread_mutex_lock(&relay->lock);

        relay->finished++;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

void relay_start_alone(struct relay *relay, void (*run)(void *context, size_t job), void *context)
{
    *relay = (struct relay){.run = run, .context = context};
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
}

void relay_start(struct relay *relay, void (*run)(void *context, size_t job), void *context)
{
    relay_start_alone(relay, run, context);
    relay->has_thread = thread_start(&relay->thread, run_jobs, relay);
}

void relay_hand_over(struct relay *relay)
{
    if (!relay->has_thread)
        relay->run(relay->context, relay->finished++);

    pthread_mutex_lock(&relay->lock);
    relay->handed_over++;
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_signal(&relay->changed);
}

void relay_wait_for(struct relay *relay, size_t job)
{
    pthread_mutex_lock(&relay->lock);
    assert(job < relay->handed_over);
    while (relay->finished <= job)
        pthread_cond_wait(&relay->changed, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
}

void relay_end(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->is_ending = true;
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_signal(&relay->changed);

    if (relay->has_thread)
        pthread_join(relay->thread, NULL);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
}
