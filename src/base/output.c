#include "base/output.h"

#include "base/progress.h"

#include <errno.h>
#include <unistd.h>

bool output_flush(struct output *output)
{
    struct text rest = buffer_text(&output->buffer);
    while (rest.length && !output->failure) {
        const ssize_t written = write(output->descriptor, rest.at, rest.length);
        if (written >= 0)
            rest = text_after(rest, (size_t)written);
        else if (errno != EINTR)
            output->failure = errno;
    }
    output->written += output->buffer.count;
    output->buffer.count = 0;
    if (!output->failure && !progress_poll(output->written, 0))
        output->failure = ECANCELED;
    return !output->failure;
}

bool output_finish(struct output *output)
{
    const bool written = output_flush(output);
    vec_free(&output->buffer);
    return written;
}
