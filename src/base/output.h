/* Buffered writing to a descriptor: append to `buffer`, and drain it after each row. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/buffer.h"

struct output {
    struct buffer buffer;
    int descriptor;
    int failure;      /* an errno value; ECANCELED after a cancel */
    uint64_t written; /* bytes so far */
};

/* Writes everything out. False once writing has failed or been cancelled. */
bool output_flush(struct output *output);

/* Writes only when enough has gathered. False when the writer should stop. */
static inline bool output_drain(struct output *output)
{
    return output->buffer.count < (128 << 10) ? !output->failure : output_flush(output);
}

/* Flushes and frees the buffer; the descriptor stays open. */
bool output_finish(struct output *output);

#endif
