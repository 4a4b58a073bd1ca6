#include "model/stacks.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static size_t first_of(const struct stacks *stacks, uint32_t index)
{
    return index ? stacks->end.at[index - 1] : 0;
}

size_t stack_depth(const struct stacks *stacks, stack_id stack)
{
    if (!(stack & STACK_HAS_FRAMES))
        return 0;

    const uint32_t index = stack & ~STACK_HAS_FRAMES;
    return stacks->end.at[index] - first_of(stacks, index);
}

frame_id stack_frame(const struct stacks *stacks, stack_id stack, size_t level)
{
    return stacks_frame_at(stacks, first_of(stacks, stack & ~STACK_HAS_FRAMES) + level);
}

void stack_list_frames(const struct stacks *stacks, stack_id stack, id_vec *frames)
{
    frames->count = stack_depth(stacks, stack);
    if (frames->count == 0)
        return;

    vec_reserve(frames, frames->count);
    const size_t first = first_of(stacks, stack & ~STACK_HAS_FRAMES);
    for (size_t level = 0; level < frames->count; level++)
        frames->at[level] = stacks_frame_at(stacks, first + level);
}

frame_id stacks_append_frame(struct stacks *stacks, const struct frame *frame)
{
    return (frame_id)vec_push(&stacks->frames, *frame);
}

frame_id stacks_add_frame(struct stacks *stacks, const struct frame *frame)
{
    /* Not the struct itself, whose padding may hold anything. */
    const uint64_t key[] = {(uintptr_t)frame->file, (uintptr_t)frame->binary, frame->address,
                            frame->line};
    const frame_id id =
        interner_add(&stacks->frame_keys, (struct text){(const char *)key, sizeof key});
    if (id == stacks->frames.count)
        vec_push(&stacks->frames, *frame);
    return id;
}

static bool is_stack(const struct stacks *stacks, uint32_t index, node_id node,
                     const frame_id *frames, size_t depth)
{
    const size_t first = first_of(stacks, index);
    if (stacks->node.at[index] != node || stacks->end.at[index] - first != depth)
        return false;

    for (size_t level = 0; level < depth; level++)
        if (stacks_frame_at(stacks, first + level) != frames[level])
            return false;
    return true;
}

stack_id stacks_append(struct stacks *stacks, node_id node, const frame_id *frames, size_t depth)
{
    const size_t first = stacks->low.count;
    vec_reserve(&stacks->low, first + depth);
    stacks->low.count += depth;

    frame_id all_bits = 0;
    for (size_t level = 0; level < depth; level++) {
        stacks->low.at[first + level] = (uint16_t)frames[level];
        all_bits |= frames[level];
    }

    if (all_bits >> FRAME_HALF_BITS) {
        vec_extend(&stacks->high, first + depth);
        for (size_t level = 0; level < depth; level++)
            stacks->high.at[first + level] = (uint16_t)(frames[level] >> FRAME_HALF_BITS);
    }

    vec_push(&stacks->end, first + depth);
    return (stack_id)vec_push(&stacks->node, node) | STACK_HAS_FRAMES;
}

uint64_t stacks_expect(const struct stacks *stacks, node_id node, const frame_id *frames,
                       size_t depth)
{
    const uint64_t hash = XXH3_64bits(frames, depth * sizeof *frames) + node;
    map_expect(&stacks->by_hash, hash);
    return hash;
}

stack_id stacks_add_expected(struct stacks *stacks, uint64_t hash, node_id node,
                             const frame_id *frames, size_t depth)
{
    if (depth == 0)
        return stack_of_node(node);

    /* If another stack has the same hash, this one takes the next. */
    const uint32_t next = (uint32_t)stacks->node.count;
    uint32_t index = map_intern(&stacks->by_hash, hash, next);
    while (index != next && !is_stack(stacks, index, node, frames, depth))
        index = map_intern(&stacks->by_hash, ++hash, next);

    if (index == next)
        stacks_append(stacks, node, frames, depth);
    return index | STACK_HAS_FRAMES;
}

stack_id stacks_add(struct stacks *stacks, node_id node, const frame_id *frames, size_t depth)
{
    const uint64_t hash = stacks_expect(stacks, node, frames, depth);
    return stacks_add_expected(stacks, hash, node, frames, depth);
}

void stacks_free_indexes(struct stacks *stacks)
{
    interner_free(&stacks->frame_keys);
    map_free(&stacks->by_hash);
}

void stacks_free(struct stacks *stacks)
{
    stacks_free_indexes(stacks);
    vec_free(&stacks->frames);
    vec_free(&stacks->node);
    vec_free(&stacks->end);
    vec_free(&stacks->low);
    vec_free(&stacks->high);
}
