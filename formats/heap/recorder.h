/* Where the readers of massif and heaptrack put their stacks and censuses. */
#ifndef FORMATS_HEAP_RECORDER_H
#define FORMATS_HEAP_RECORDER_H

#include "formats/format.h"

struct heap_recorder {
    struct heap *heap;
    struct functions *functions;
    id_vec owners;           /* by stack: the call whose function is its band, or NO_ID */
    struct map bands;        /* by function */
    VEC(int64_t) band_bytes; /* as they stand */
};

void heap_recorder_start(struct heap_recorder *recorder, struct load *load);

/* Each returns the next number, from 0. `caller` is a stack, or NO_ID. */
uint32_t heap_recorder_add_call(struct heap_recorder *recorder, function_id function,
                                struct frame place);
uint32_t heap_recorder_add_stack(struct heap_recorder *recorder, uint32_t caller,
                                 struct call_range calls);

/* Starts to fetch a stack that is soon to change. */
static inline void heap_recorder_expect(const struct heap_recorder *recorder, uint32_t stack)
{
    __builtin_prefetch(&recorder->heap->stacks.all.at[stack]);
}

/* No stack's size may fall below 0, nor their sum pass 64 bits. */
void heap_recorder_change(struct heap_recorder *recorder, uint32_t stack, int64_t bytes);

/* Makes a census of the sizes as they stand. Its time is not before that of the last one. */
void heap_recorder_take_census(struct heap_recorder *recorder, int64_t time);

void heap_recorder_free(struct heap_recorder *recorder);

#endif
