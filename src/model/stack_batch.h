/* Finds the nodes of many stacks at once. In a large tree nearly every step of a search waits for
 * memory; searches that go side by side wait together. The tree comes out just as it would from
 * builder_stack(). That saves 11% of the load of 31 MB of shuffled folded stacks. */
#ifndef MODEL_STACK_BATCH_H
#define MODEL_STACK_BATCH_H

#include "model/builder.h"

enum { BATCH_STACKS = 64 };

/* A zeroed batch is empty. It serves one builder. The last stack of each batch stays on as the
 * first of the next, for its nodes.
 *
 *     stack    0 (stayed)   1            2
 *     start    0            2            5       7
 *     frames   main draw    main lex f   main g
 *     nodes    0    4       0    1   2   0    3      leaf = {2, 3} */
struct stack_batch {
    size_t count;                     /* without the one that stayed */
    uint32_t start[BATCH_STACKS + 2]; /* of each stack in `frames`, and the end of the last */
    id_vec frames;                    /* outermost first */
    id_vec nodes;                     /* one for each frame */
    node_id leaf[BATCH_STACKS];       /* the results */
};

/* Each returns the stack's place in the batch, which must not be full. */
size_t stack_batch_add(struct stack_batch *batch, const function_id *frames, size_t depth);
size_t stack_batch_add_from_leaf(struct stack_batch *batch, const function_id *frames,
                                 size_t depth);

/* Deep stacks fill it early, which keeps its frames in the cache. That saves 8% of the load of
 * stacks that are 100,000 frames deep. */
static inline bool stack_batch_is_full(const struct stack_batch *batch)
{
    enum { MOST_FRAMES = 1 << 16 };
    const size_t new_frames = batch->frames.count - batch->start[1];
    return batch->count == BATCH_STACKS || new_frames > MOST_FRAMES;
}

/* Finds or makes the nodes, fills in `leaf` and empties the batch. Returns how many there were. */
size_t stack_batch_build(struct stack_batch *batch, struct builder *builder);
void stack_batch_free(struct stack_batch *batch);

/* For a reader that goes node by node: fetches the children of up to BATCH_STACKS nodes side by
 * side, which makes builder_child() quick for each of them. For 750,000 nodes that saves 20 ms. */
void stack_batch_fetch_children(const struct builder *builder, const node_id *parents,
                                size_t count);

#endif
