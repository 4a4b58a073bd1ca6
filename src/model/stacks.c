#include "model/stacks.h"

static struct text key_of(const struct stacks *stacks, stack_id stack)
{
    return stacks->located.texts.at[stack & ~STACK_HAS_FRAMES];
}

size_t stack_depth(const struct stacks *stacks, stack_id stack)
{
    if (!(stack & STACK_HAS_FRAMES))
        return 0;
    return (key_of(stacks, stack).length - sizeof(node_id)) / sizeof(frame_id);
}

frame_id stack_frame(const struct stacks *stacks, stack_id stack, size_t level)
{
    /* An interned string is not aligned. */
    frame_id frame;
    memcpy(&frame, key_of(stacks, stack).at + sizeof(node_id) + level * sizeof frame, sizeof frame);
    return frame;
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

stack_id stacks_add(struct stacks *stacks, node_id node, const frame_id *frames, size_t depth)
{
    if (depth == 0)
        return stack_of_node(node);

    struct buffer *key = &stacks->scratch;
    key->count = 0;
    buffer_add(key, (struct text){(const char *)&node, sizeof node});
    buffer_add(key, (struct text){(const char *)frames, depth * sizeof *frames});

    const uint32_t index = interner_add(&stacks->located, buffer_text(key));
    if (index == stacks->node.count)
        vec_push(&stacks->node, node);
    return index | STACK_HAS_FRAMES;
}

void stacks_free(struct stacks *stacks)
{
    vec_free(&stacks->frames);
    interner_free(&stacks->frame_keys);
    interner_free(&stacks->located);
    vec_free(&stacks->node);
    vec_free(&stacks->scratch);
}
