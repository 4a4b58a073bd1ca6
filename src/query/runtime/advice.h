/* What a run's figures mean, said only where they show a fault: each finding is one line, with its
 * figure and the usual remedy. A healthy run gets none. */
#ifndef QUERY_RUNTIME_ADVICE_H
#define QUERY_RUNTIME_ADVICE_H

#include "document/heap.h"
#include "query/runtime/figures.h"
#include "query/runtime/thread_times.h"

/* Each adds whole lines, not yet escaped. `heap` is that of the same run, and may be empty. */
void advice_on_run(struct buffer *lines, const struct run_part *part,
                   const struct run_figures *figures, const struct heap *heap);
void advice_on_heap(struct buffer *lines, const struct heap *heap);
/* `times` has one entry for each of the runtime's threads. */
void advice_on_threads(struct buffer *lines, const struct run_part *part,
                       const struct thread_times *times);

/* The bytes that a band gains steadily over the run: the rise of the line that best fits its
 * sizes, times how well that line fits. A spike or a sawtooth so counts for little. */
int64_t band_steady_growth(const struct band *band);

#endif
