#include "base/progress.h"

/* A helper thread has no watcher, and so never touches the screen. */
static _Thread_local struct {
    progress_watcher *watcher;
    void *context;
    bool cancelled;
} progress;

void progress_watch(progress_watcher *watcher, void *context)
{
    progress.watcher = watcher;
    progress.context = context;
    progress.cancelled = false;
}

bool progress_poll(uint64_t done, uint64_t total)
{
    if (progress.watcher && !progress.cancelled)
        progress.cancelled = !progress.watcher(progress.context, done, total);
    return !progress.cancelled;
}

bool progress_cancelled(void)
{
    return progress.cancelled;
}
