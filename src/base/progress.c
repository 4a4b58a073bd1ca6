#include "base/progress.h"

static struct {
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
