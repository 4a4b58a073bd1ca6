#include "formats/perf/script/threads.h"

#include "formats/perf/names.h"

static void set_text(struct buffer *buffer, struct text text)
{
    buffer->count = 0;
    buffer_add(buffer, text);
}

static void set_fields(struct printed_thread *thread, struct text comm, struct text pid,
                       struct text tid)
{
    set_text(&thread->comm, comm);
    set_text(&thread->pid, pid);
    set_text(&thread->tid, tid);
}

void printed_thread_set(struct printed_thread *thread, const struct perf_header *header)
{
    set_fields(thread, header->comm, header->pid, header->tid);
}

void printed_thread_free(struct printed_thread *thread)
{
    vec_free(&thread->comm);
    vec_free(&thread->pid);
    vec_free(&thread->tid);
}

static bool are_alike(const struct printed_thread *a, const struct printed_thread *b)
{
    return text_equal(buffer_text(&a->tid), buffer_text(&b->tid)) &&
           text_equal(buffer_text(&a->comm), buffer_text(&b->comm)) &&
           text_equal(buffer_text(&a->pid), buffer_text(&b->pid));
}

static label_id thread_label(struct perf_threads *threads, struct labels *labels, struct text comm,
                             struct text tid)
{
    const struct text name = perf_name_task(&threads->name, comm, tid);
    const label_id label = labels_add(labels, LABEL_THREAD, tid.length ? tid : name);
    labels_rename(labels, label, name);
    return label;
}

/* A process is named after its main thread, and until that has a sample, after any other. */
static label_id process_label(struct perf_threads *threads, struct labels *labels, struct text comm,
                              struct text pid, bool is_leader)
{
    const label_id label = labels_add(labels, LABEL_PROCESS, pid);
    if (is_leader)
        map_set(&threads->named_by_leader, label, 0);
    if (is_leader || map_get(&threads->named_by_leader, label) == NO_ID)
        labels_rename(labels, label, perf_name_task(&threads->name, comm, pid));
    return label;
}

label_set perf_threads_labels(struct perf_threads *threads, struct labels *labels,
                              const struct printed_thread *thread)
{
    if (are_alike(thread, &threads->latest))
        return threads->latest_labels;

    const struct text comm = buffer_text(&thread->comm);
    const struct text pid = buffer_text(&thread->pid);
    const struct text tid = buffer_text(&thread->tid);
    set_fields(&threads->latest, comm, pid, tid);

    label_id members[2];
    size_t count = 0;
    if (comm.length || tid.length)
        members[count++] = thread_label(threads, labels, comm, tid);
    if (pid.length)
        members[count++] = process_label(threads, labels, comm, pid, text_equal(pid, tid));

    threads->latest_labels = labels_set(labels, members, count);
    return threads->latest_labels;
}

void perf_threads_free(struct perf_threads *threads)
{
    printed_thread_free(&threads->latest);
    map_free(&threads->named_by_leader);
    vec_free(&threads->name);
}
