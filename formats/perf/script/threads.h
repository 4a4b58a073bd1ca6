/* The labels of the samples in perf's text. A thread is known by its number, because its name
 * changes with exec() and pthread_setname_np(); it is shown under the last one. */
#ifndef FORMATS_PERF_SCRIPT_THREADS_H
#define FORMATS_PERF_SCRIPT_THREADS_H

#include "base/buffer.h"
#include "formats/perf/script/line.h"
#include "model/labels.h"

/* Whose a sample is, as its header says. */
struct printed_thread {
    struct buffer comm, pid, tid;
};

/* It starts zeroed. */
struct perf_threads {
    struct printed_thread latest; /* the one that `latest_labels` is for */
    label_set latest_labels;
    struct map named_by_leader; /* the labels of processes whose main thread has been seen */
    struct buffer name;
};

void printed_thread_set(struct printed_thread *thread, const struct perf_header *header);
void printed_thread_free(struct printed_thread *thread);

/* `thread`, and `process` if the header has a pid, as it has after -F +pid. */
label_set perf_threads_labels(struct perf_threads *threads, struct labels *labels,
                              const struct printed_thread *thread);
void perf_threads_free(struct perf_threads *threads);

#endif
