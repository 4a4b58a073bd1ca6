/* The one callback through which long loops show progress and learn of a cancel. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Returns false to cancel. `total` is 0 when the amount of work is unknown. */
typedef bool progress_watcher(void *context, uint64_t done, uint64_t total);

/* Installs the watcher (or none) and forgets an earlier cancel. */
void progress_watch(progress_watcher *watcher, void *context);

/* False once the work has been cancelled; it stays false until the next progress_watch(). */
bool progress_poll(uint64_t done, uint64_t total);
bool progress_cancelled(void);

/* For a loop whose steps take nanoseconds: polls only now and then. */
static inline bool progress_step(uint64_t done, uint64_t total)
{
    return (done & 0xffff) != 0xffff || progress_poll(done, total);
}

#endif
