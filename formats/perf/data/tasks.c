#include "formats/perf/data/tasks.h"

#include "base/sort.h"
#include "formats/perf/names.h"

#include <inttypes.h>

void tasks_note(struct tasks *tasks, struct task_change change)
{
    const uint32_t name = interner_add(&tasks->names, change.name);
    change.name = tasks->names.texts.at[name];
    vec_push(&tasks->changes, change);
}

/* It is its own process until it is given one. */
static task_id add_task(struct tasks *tasks, uint32_t pid, uint32_t tid, uint64_t time)
{
    const task_id id = (task_id)tasks->all.count;
    const struct task task = {.pid = pid,
                              .tid = tid,
                              .since = time,
                              .earlier = map_get(&tasks->latest, map_pair(pid, tid)),
                              .process = id,
                              .parent = NO_ID};
    vec_push(&tasks->all, task);
    map_set(&tasks->latest, map_pair(pid, tid), id);
    return id;
}

static task_id find_known(const struct tasks *tasks, uint32_t pid, uint32_t tid, uint64_t time)
{
    task_id id = map_get(&tasks->latest, map_pair(pid, tid));
    while (id != NO_ID && tasks->all.at[id].since > time && tasks->all.at[id].earlier != NO_ID)
        id = tasks->all.at[id].earlier;
    return id;
}

static task_id start_task(struct tasks *tasks, uint32_t pid, uint32_t tid, uint64_t time)
{
    const task_id id = add_task(tasks, pid, tid, time);
    if (tid == pid)
        return id;

    task_id process = find_known(tasks, pid, pid, time);
    if (process == NO_ID)
        process = add_task(tasks, pid, pid, time);
    tasks->all.at[id].process = process;
    return id;
}

task_id tasks_find(struct tasks *tasks, uint32_t pid, uint32_t tid, uint64_t time)
{
    const task_id known = find_known(tasks, pid, tid, time);
    return known != NO_ID ? known : start_task(tasks, pid, tid, time);
}

static void fork_task(struct tasks *tasks, const struct task_change *change, uint64_t time)
{
    const task_id parent_id = tasks_find(tasks, change->parent_pid, change->parent_tid, time);
    const task_id child_id = start_task(tasks, change->pid, change->tid, time);
    const struct task *parent = &tasks->all.at[parent_id];
    struct task *child = &tasks->all.at[child_id];

    child->name = parent->name;
    if (child->process != child_id)
        return;

    /* A line of processes that map nothing themselves is skipped at once. */
    const struct task *process = &tasks->all.at[parent->process];
    const bool has_mappings = process->mappings.all.count > 0;
    child->parent = has_mappings ? parent->process : process->parent;
    child->forked = has_mappings ? time : process->forked;
}

/* An exec() is only a new name. The old mappings stay, as they do for perf: a sample in the kernel
 * still has the old program's addresses until the call returns. */
static void apply(struct tasks *tasks, const struct task_change *change, uint64_t time)
{
    struct mapping mapping = change->mapping;
    mapping.since = time;
    if (change->kind == CHANGE_KERNEL_MAPPING) {
        mappings_add(&tasks->kernel, mapping);
        return;
    }
    if (change->kind == CHANGE_FORK) {
        fork_task(tasks, change, time);
        return;
    }

    const task_id id = tasks_find(tasks, change->pid, change->tid, time);
    struct task *task = &tasks->all.at[id];
    if (change->kind == CHANGE_NAME)
        task->name = change->name;
    else
        mappings_add(&tasks->all.at[task->process].mappings, mapping);
}

void tasks_replay(struct tasks *tasks, bool by_time)
{
    const size_t count = tasks->changes.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const struct task_change *change = &tasks->changes.at[i];
        order[i] = (struct keyed){by_time ? change->time : change->number, i};
    }
    sort_keyed(order, count);

    for (size_t i = 0; i < count; i++)
        apply(tasks, &tasks->changes.at[order[i].id], order[i].key);
    free(order);
    vec_free(&tasks->changes);

    mappings_index(&tasks->kernel);
    for (size_t i = 0; i < tasks->all.count; i++)
        mappings_index(&tasks->all.at[i].mappings);
}

/* perf has its own names for the idle task and for one that it was never told of. */
static label_id label_of(const struct task *task, struct labels *labels, struct text key)
{
    char *stand_in = string_printf(":%" PRId32, (int32_t)task->tid);
    const struct text number = text_of(stand_in + 1);
    struct text comm = task->name;
    if (comm.length == 0)
        comm = task->tid == 0 ? TEXT("swapper") : text_of(stand_in);

    struct buffer name = {0};
    const label_id label = labels_add(labels, key, perf_name_task(&name, comm, number));
    vec_free(&name);
    free(stand_in);
    return label;
}

label_set tasks_labels(struct tasks *tasks, task_id id, struct labels *labels)
{
    struct task *task = &tasks->all.at[id];
    if (task->labels == NO_LABELS) {
        label_id members[2];
        members[0] = label_of(task, labels, LABEL_THREAD);
        members[1] = label_of(&tasks->all.at[task->process], labels, LABEL_PROCESS);
        task->labels = labels_set(labels, members, LENGTH(members));
    }
    return task->labels;
}

void tasks_search_mappings(struct tasks *tasks, struct known_mapping *known, uint64_t address,
                           uint64_t time)
{
    struct extent *extent = &known->extent;
    *extent = WHOLE_EXTENT;
    if (known->process == THE_KERNEL) {
        known->mapping = mappings_find(&tasks->kernel, address, time, extent);
        return;
    }

    const struct task *process = &tasks->all.at[known->process];
    known->mapping = mappings_find(&process->mappings, address, time, extent);

    /* What was inherited is as it was at the fork, whatever the time now. */
    while (!known->mapping && process->parent != NO_ID) {
        struct extent inherited = *extent;
        const struct task *parent = &tasks->all.at[process->parent];
        known->mapping = mappings_find(&parent->mappings, address, process->forked, &inherited);
        extent->low = inherited.low;
        extent->high = inherited.high;
        process = parent;
    }
}

void tasks_free(struct tasks *tasks)
{
    for (size_t i = 0; i < tasks->all.count; i++)
        vec_free(&tasks->all.at[i].mappings.all);
    vec_free(&tasks->all);
    vec_free(&tasks->kernel.all);
    vec_free(&tasks->changes);
    interner_free(&tasks->names);
    map_free(&tasks->latest);
}
