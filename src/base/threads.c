#include "base/threads.h"

#include "base/progress.h"
#include "base/vec.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum {
    STACK_BYTES = 8 << 20, /* as the first thread has; some C libraries give others far less */
    JOB_STEPS = 1000,      /* the progress that one whole job makes */
    POLL_NANOSECONDS = 10 * 1000 * 1000,
    SECOND = 1000 * 1000 * 1000
};

bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTSTP);
    sigaddset(&held, SIGWINCH);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);

    pthread_sigmask(SIG_BLOCK, &held, &usual);
    const bool started = pthread_create(thread, &attributes, work, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);

    pthread_attr_destroy(&attributes);
    return started;
}

/* A container may be held to fewer cores than its machine has. */
static size_t usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static atomic_size_t cores_in_use = 1;

bool core_claim(void)
{
    const size_t cores = usable_cores();
    size_t in_use = atomic_load(&cores_in_use);
    while (in_use < cores)
        if (atomic_compare_exchange_weak(&cores_in_use, &in_use, in_use + 1))
            return true;
    return false;
}

void core_release(void)
{
    atomic_fetch_sub(&cores_in_use, 1);
}

struct crew {
    const struct jobs *jobs;
    atomic_size_t next_job;
    atomic_size_t steps; /* of all the jobs together */
    atomic_bool is_cancelled;

    pthread_mutex_t lock; /* guards `is_finished` */
    pthread_cond_t job_finished;
    bool *is_finished;
};

struct running_job {
    struct crew *crew;
    size_t steps; /* that it has added to the crew's */
};

static void advance(struct running_job *running, size_t steps)
{
    if (steps <= running->steps)
        return;
    atomic_fetch_add(&running->crew->steps, steps - running->steps);
    running->steps = steps;
}

static bool watch_job(void *context, uint64_t done, uint64_t total)
{
    struct running_job *running = context;
    if (total > 0)
        advance(running, (size_t)((double)MIN(done, total) / (double)total * JOB_STEPS));
    return !atomic_load(&running->crew->is_cancelled);
}

static void *work(void *argument)
{
    struct crew *crew = argument;
    while (!atomic_load(&crew->is_cancelled)) {
        const size_t job = atomic_fetch_add(&crew->next_job, 1);
        if (job >= crew->jobs->count)
            break;

        struct running_job running = {.crew = crew};
        progress_watch(watch_job, &running);
        crew->jobs->run(crew->jobs->context, job);
        progress_watch(NULL, NULL);
        advance(&running, JOB_STEPS);

        pthread_mutex_lock(&crew->lock);
        crew->is_finished[job] = true;
        pthread_cond_signal(&crew->job_finished);
        pthread_mutex_unlock(&crew->lock);
    }
    core_release();
    return NULL;
}

static bool finishes_soon(struct crew *crew, size_t job)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += POLL_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / SECOND;
    deadline.tv_nsec %= SECOND;

    pthread_mutex_lock(&crew->lock);
    if (!crew->is_finished[job])
        pthread_cond_timedwait(&crew->job_finished, &crew->lock, &deadline);
    const bool is_finished = crew->is_finished[job];
    pthread_mutex_unlock(&crew->lock);
    return is_finished;
}

static bool take_all(struct crew *crew)
{
    const struct jobs *jobs = crew->jobs;
    for (size_t job = 0; job < jobs->count;) {
        if (!progress_poll(atomic_load(&crew->steps), (uint64_t)jobs->count * JOB_STEPS))
            return false;
        if (finishes_soon(crew, job) && !jobs->take(jobs->context, job++))
            return false;
    }
    return true;
}

/* The caller mostly waits, so its core is free meanwhile. */
static bool take_all_from_workers(struct crew *crew)
{
    core_release();
    const bool all_taken = take_all(crew);
    atomic_fetch_add(&cores_in_use, 1);
    return all_taken;
}

/* Returns how many have started. Each releases a core when it runs out of jobs. */
static size_t start_workers(struct crew *crew, pthread_t *workers, size_t wanted)
{
    atomic_fetch_add(&cores_in_use, wanted);
    size_t started = 0;
    while (started < wanted && thread_start(&workers[started], work, crew))
        started++;

    atomic_fetch_sub(&cores_in_use, wanted - started);
    return started;
}

static bool run_alone(const struct jobs *jobs)
{
    for (size_t job = 0; job < jobs->count; job++) {
        jobs->run(jobs->context, job);
        if (!jobs->take(jobs->context, job))
            return false;
    }
    return true;
}

bool jobs_run(const struct jobs *jobs)
{
    if (jobs->count <= 1)
        return run_alone(jobs);

    struct crew crew = {.jobs = jobs, .is_finished = memory_zeroed(jobs->count, sizeof(bool))};
    pthread_mutex_init(&crew.lock, NULL);
    pthread_cond_init(&crew.job_finished, NULL);

    const size_t cores = usable_cores();
    const size_t wanted = MIN(cores, jobs->count);
    pthread_t *workers = memory_alloc(wanted, sizeof *workers);
    const size_t started = start_workers(&crew, workers, wanted);
    const bool all_taken = started > 0 ? take_all_from_workers(&crew) : run_alone(jobs);

    atomic_store(&crew.is_cancelled, true);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);

    free(workers);
    free(crew.is_finished);
    pthread_cond_destroy(&crew.job_finished);
    pthread_mutex_destroy(&crew.lock);
    return all_taken;
}
