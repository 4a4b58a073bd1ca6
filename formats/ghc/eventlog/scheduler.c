#include "formats/ghc/eventlog/scheduler.h"

#include "formats/ghc/eventlog/capabilities.h"

/* A full nursery (1), a full stack (2) and a yield (3) leave the thread able to run. */
static enum thread_change state_after_stop(uint64_t status)
{
    static const uint8_t states[] = {
        [1] = THREAD_READY,         [2] = THREAD_READY,           [3] = THREAD_READY,
        [5] = THREAD_FINISHED,      [6] = THREAD_IN_FOREIGN_CALL, [7] = THREAD_ON_MVAR,
        [8] = THREAD_ON_BLACK_HOLE, [9] = THREAD_ON_IO,           [10] = THREAD_ON_IO,
        [11] = THREAD_IN_DELAY,     [12] = THREAD_ON_STM,         [13] = THREAD_ON_IO,
        [20] = THREAD_ON_MVAR};

    if (status >= LENGTH(states) || states[status] == THREAD_RUNNING)
        return THREAD_ON_OTHER;
    return states[status];
}

static uint32_t add_thread(struct scheduler *scheduler, uint32_t number)
{
    const struct haskell_thread added = {.number = number, .label = NO_ID};
    const uint32_t thread = (uint32_t)vec_push(&scheduler->runtime->threads, added);
    vec_push(&scheduler->lives, (struct thread_life){NO_TIME, NO_TIME});
    id_table_set(&scheduler->threads, number, thread);
    return thread;
}

static inline void start_run(struct scheduled_capability *capability, uint32_t thread, int64_t time)
{
    thread_log_add(&capability->log, time, thread, THREAD_RUNNING);
    capability->is_running = capability->has_run = true;
    capability->thread = thread;
    capability->since = capability->log.last_time;
}

static inline void end_run(struct scheduled_capability *capability, enum thread_change state,
                           int64_t time)
{
    thread_log_add(&capability->log, time, capability->thread, state);
    activity_add(&capability->running,
                 (struct time_range){capability->since, capability->log.last_time});
    capability->is_running = false;
}

static void break_off(struct scheduled_capability *capability)
{
    if (capability->is_running)
        end_run(capability, THREAD_READY, capability->log.last_time);
}

static void read_stop(struct scheduler *scheduler, struct scheduled_capability *capability,
                      uint32_t thread, struct event *event)
{
    const uint64_t status = bytes_big_endian(&event->payload, 2);
    if (event->payload.failed)
        return;

    /* The start of this run is not in the log, which was restarted or is damaged. */
    if (!capability->is_running || capability->thread != thread) {
        break_off(capability);
        start_run(capability, thread, event->nanoseconds);
    }
    end_run(capability, state_after_stop(status), event->nanoseconds);

    struct thread_life *life = &scheduler->lives.at[thread];
    life->last_stop = MAX(life->last_stop, event->nanoseconds);
}

static void read_label(struct runtime *runtime, uint32_t thread, struct bytes *payload)
{
    const struct text label = bytes_take(payload, bytes_left(payload));
    if (label.length)
        runtime->threads.at[thread].label = interner_add(&runtime->thread_labels, label);
}

void scheduler_read(struct scheduler *scheduler, struct event *event)
{
    const uint32_t number = (uint32_t)bytes_big_endian(&event->payload, 4);
    if (event->capability == NO_CAPABILITY || scheduler->lives.count == HASKELL_THREAD_LIMIT)
        bytes_fail(&event->payload);
    if (event->payload.failed)
        return;

    uint32_t thread = id_table_get(&scheduler->threads, number);
    if (thread == NO_ID)
        thread = add_thread(scheduler, number);
    if (event->capability >= scheduler->capabilities.count)
        vec_extend(&scheduler->capabilities, (size_t)event->capability + 1);
    struct scheduled_capability *capability = &scheduler->capabilities.at[event->capability];

    switch (event->type) {
    case EVENT_RUN_THREAD:
        break_off(capability);
        start_run(capability, thread, event->nanoseconds);
        break;
    case EVENT_STOP_THREAD:
        read_stop(scheduler, capability, thread, event);
        break;
    case EVENT_WAKE_THREAD:
        thread_log_add(&capability->log, event->nanoseconds, thread, THREAD_WOKEN);
        break;
    case EVENT_CREATE_THREAD:
        thread_log_add(&capability->log, event->nanoseconds, thread, THREAD_CREATED);
        scheduler->lives.at[thread].created = event->nanoseconds;

        /* The events of start-up itself are in a buffer that a killed program has not written. */
        scheduler->runtime->has_start_up |= number == 1;
        break;
    default:
        read_label(scheduler->runtime, thread, &event->payload);
        break;
    }
}

uint32_t scheduler_current_thread(const struct scheduler *scheduler, uint32_t capability)
{
    if (capability >= scheduler->capabilities.count)
        return NO_ID;

    const struct scheduled_capability *known = &scheduler->capabilities.at[capability];
    return known->is_running ? known->thread : NO_ID;
}

void scheduler_break_off(struct scheduler *scheduler, uint32_t capability)
{
    if (capability < scheduler->capabilities.count)
        break_off(&scheduler->capabilities.at[capability]);
}

/* The thread of `main` is the runtime's first. In the threaded runtime the first only starts the
 * I/O manager, and it is the next to be created after that. NO_ID if the log does not tell. */
static uint32_t find_main_thread(const struct scheduler *scheduler, bool is_threaded)
{
    const struct thread_life *lives = scheduler->lives.at;
    const uint32_t first = id_table_get(&scheduler->threads, 1);
    if (first == NO_ID || lives[first].created == NO_TIME)
        return NO_ID;
    if (!is_threaded)
        return first;

    uint32_t next = NO_ID;
    for (uint32_t thread = 0; thread < scheduler->lives.count; thread++) {
        const int64_t created = lives[thread].created;
        const bool follows =
            thread != first && created != NO_TIME && created >= lives[first].last_stop;
        if (follows && (next == NO_ID || created < lives[next].created))
            next = thread;
    }
    return next;
}

/* Where Haskell is a library, much more goes on after the first call into it. */
static bool only_exit_follows(const struct runtime *runtime, int64_t time)
{
    enum { MOST_COLLECTIONS_AT_EXIT = 3 };
    const size_t count = runtime->collections.count;
    return count <= MOST_COLLECTIONS_AT_EXIT ||
           runtime->collections.at[count - MOST_COLLECTIONS_AT_EXIT - 1].range.start < time;
}

/* No event marks the two ends of the program, but they are those of its main thread. */
void scheduler_find_program(struct scheduler *scheduler, bool is_threaded, bool has_exited)
{
    struct runtime *runtime = scheduler->runtime;
    runtime->program = runtime->run;
    const uint32_t thread = find_main_thread(scheduler, is_threaded);
    if (thread == NO_ID)
        return;

    if (runtime->threads.at[thread].label == NO_ID)
        runtime->threads.at[thread].label = interner_add(&runtime->thread_labels, TEXT("main"));

    const struct thread_life life = scheduler->lives.at[thread];
    runtime->program.start = MIN(life.created, runtime->run.end);
    if (has_exited && life.last_stop >= life.created && only_exit_follows(runtime, life.last_stop))
        runtime->program.end = MIN(life.last_stop, runtime->run.end);
}

void scheduler_finish(struct scheduler *scheduler, struct tracks *tracks)
{
    struct runtime *runtime = scheduler->runtime;
    for (size_t i = 0; i < scheduler->capabilities.count; i++)
        runtime->has_scheduler |= scheduler->capabilities.at[i].has_run;
    if (!runtime->has_scheduler)
        return;

    /* A capability that never ran a thread still has its track, to show that. */
    for (size_t i = 0; i < runtime->capabilities.count; i++) {
        const uint32_t number = runtime->capabilities.at[i];
        vec_extend(&scheduler->capabilities, (size_t)number + 1);
        struct scheduled_capability *capability = &scheduler->capabilities.at[number];
        break_off(capability);
        capability_add_activity(tracks, number, ACTIVITY_RUNNING, &capability->running);

        vec_extend(&runtime->thread_logs, (size_t)number + 1);
        runtime->thread_logs.at[number] = capability->log;
        capability->log = (struct thread_log){0};
    }
}

void scheduler_free(struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->capabilities.count; i++) {
        vec_free(&scheduler->capabilities.at[i].log.words);
        vec_free(&scheduler->capabilities.at[i].running.intervals);
    }
    vec_free(&scheduler->capabilities);
    vec_free(&scheduler->lives);
    id_table_free(&scheduler->threads);
}
