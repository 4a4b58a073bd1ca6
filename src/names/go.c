#include "names/go.h"

#include "base/memory.h"

bool go_is_background_work(struct text name)
{
    /* The last two are what the profiler writes for a sample with no stack of its own. */
    static const char *const starts[] = {"gcBgMarkWorker", "bgsweep", "bgscavenge", "_GC",
                                         "_System"};

    if (!text_take(&name, "runtime."))
        return false;
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (text_is(name, starts[i]))
            return true;
    return false;
}
