/* The threads and processes of a recording over time, from the records of forks, names and
 * mappings. A process is its main thread. A number that the kernel gives out again is a new task.
 *
 * In a recording that has no times, a record's number stands in for its time. */
#ifndef FORMATS_PERF_DATA_TASKS_H
#define FORMATS_PERF_DATA_TASKS_H

#include "formats/perf/data/mappings.h"
#include "model/labels.h"

typedef uint32_t task_id;

struct task {
    uint32_t pid, tid;
    uint64_t since;
    task_id earlier; /* that had the same numbers, or NO_ID */
    task_id process;
    struct text name; /* its last; empty if it has none */
    label_set labels; /* NO_LABELS until they are needed */
    /* Only for a process: */
    struct mappings mappings;
    task_id parent;  /* whose mappings it inherited, or NO_ID */
    uint64_t forked; /* the time of that */
};

enum change_kind {
    CHANGE_NAME,
    CHANGE_FORK,
    CHANGE_MAPPING,
    CHANGE_KERNEL_MAPPING,
};

struct task_change {
    enum change_kind kind;
    uint64_t time, number; /* of its record */
    uint32_t pid, tid;
    uint32_t parent_pid, parent_tid;
    struct text name;
    struct mapping mapping;
};

struct known_mapping {
    task_id process;
    struct extent extent;
    const struct mapping *mapping;
};

enum { KNOWN_MAPPINGS = 256 };

/* Zeroed, there are none. */
struct tasks {
    VEC(struct task_change) changes;
    struct interner names;
    VEC(struct task) all;
    struct map latest; /* by pid and tid */
    struct mappings kernel;
    struct known_mapping known[KNOWN_MAPPINGS]; /* recent answers, by a hash of the question */
};

/* In any order. Copies the name. */
void tasks_note(struct tasks *tasks, struct task_change change);
/* Once all are noted, goes through them in order. */
void tasks_replay(struct tasks *tasks, bool by_time);

/* A task that no record has told of is made. */
task_id tasks_find(struct tasks *tasks, uint32_t pid, uint32_t tid, uint64_t time);

/* Its `thread` and `process`. */
label_set tasks_labels(struct tasks *tasks, task_id id, struct labels *labels);

/* Stands for a process. */
#define THE_KERNEL NO_ID

void tasks_search_mappings(struct tasks *tasks, struct known_mapping *known, uint64_t address,
                           uint64_t time);

/* Valid until the next question. Its `mapping` is NULL if the process had no code there. */
static inline const struct known_mapping *tasks_mapping_at(struct tasks *tasks, task_id process,
                                                           uint64_t address, uint64_t time)
{
    enum { REGION_BITS = 18 };
    struct known_mapping *known =
        &tasks->known[((address >> REGION_BITS) + (uint64_t)process * 37) % KNOWN_MAPPINGS];
    if (known->process != process || !known->mapping ||
        !extent_holds(&known->extent, address, time)) {
        known->process = process;
        tasks_search_mappings(tasks, known, address, time);
    }
    return known;
}

void tasks_free(struct tasks *tasks);

#endif
