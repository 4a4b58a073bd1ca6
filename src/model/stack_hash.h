/* stacks_add() in two steps, for a reader that has many stacks in hand. Between the two it can ask
 * map_prefetch() for each one's slot in `by_hash`, so that their cache misses overlap. */
#ifndef MODEL_STACK_HASH_H
#define MODEL_STACK_HASH_H

#include "model/stacks.h"

struct hashed_stack {
    node_id node;
    const frame_id *frames; /* borrowed */
    size_t depth;
    uint64_t hash;
};

struct hashed_stack stack_hash(node_id node, const frame_id *frames, size_t depth);
stack_id stacks_add_hashed(struct stacks *stacks, const struct hashed_stack *stack);

#endif
