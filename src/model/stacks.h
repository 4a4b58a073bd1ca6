/* The stacks of samples. A node of the call tree is a stack of functions; where a format also says
 * on which line each of them was, the stack is that node and one frame for each of its levels.
 *
 *     node 2 is  main        > parse      > lex
 *     stack A    main.c:10     parse.c:4    lex.c:71
 *     stack B    main.c:12     parse.c:4    lex.c:80 */
#ifndef MODEL_STACKS_H
#define MODEL_STACKS_H

#include "model/tree.h"

typedef uint32_t frame_id;
typedef uint32_t stack_id;

/* Where a function was when it was sampled, or when it made a call. What is unknown is 0 or NULL.
 * The strings come from functions_keep(), so they compare by pointer. */
struct frame {
    const char *file;
    const char *binary; /* the path of the program or library that holds `address` */
    uint64_t address;   /* as that binary's own symbols count, not as it was loaded */
    uint32_t line;
};

/* A zeroed table is empty. */
struct stacks {
    VEC(struct frame) frames;
    struct interner frame_keys;

    /* The stacks with frames. The frames of stack i are from end[i - 1] up to end[i]. */
    id_vec node;
    VEC(size_t) end;
    VEC(uint16_t) low, high; /* the halves of the frames' ids; `high` stops where the rest are 0 */
    struct map by_hash;
};

/* A stack id with this bit numbers a stack with frames. Any other is a node plus one, which makes
 * TREE_ROOT 0; a format without lines so needs no table. */
#define STACK_HAS_FRAMES UINT32_C(0x80000000)

static inline stack_id stack_of_node(node_id node)
{
    return node + 1;
}

static inline node_id stack_node(const struct stacks *stacks, stack_id stack)
{
    if (stack & STACK_HAS_FRAMES)
        return stacks->node.at[stack & ~STACK_HAS_FRAMES];
    return stack - 1;
}

/* The number of frames: the node's depth, or 0 for a stack that is only a node. */
size_t stack_depth(const struct stacks *stacks, stack_id stack);
/* Level 0 is the outermost. */
frame_id stack_frame(const struct stacks *stacks, stack_id stack, size_t level);

/* Replaces `frames` with all of them. */
void stack_list_frames(const struct stacks *stacks, stack_id stack, id_vec *frames);

/* The number of stacks with frames. */
static inline uint32_t stacks_count(const struct stacks *stacks)
{
    return (uint32_t)stacks->node.count;
}

enum { FRAME_HALF_BITS = 16 };

/* By its place among the frames of all stacks. */
static inline frame_id stacks_frame_at(const struct stacks *stacks, size_t place)
{
    const frame_id high = place < stacks->high.count ? stacks->high.at[place] : 0;
    return high << FRAME_HALF_BITS | stacks->low.at[place];
}

static inline void stacks_prefetch(const struct stacks *stacks, size_t place)
{
    __builtin_prefetch(stacks->low.at + place);
    if (place < stacks->high.count)
        __builtin_prefetch(stacks->high.at + place);
}

/* Each makes one without looking for it, and the functions below will not find it. */
frame_id stacks_append_frame(struct stacks *stacks, const struct frame *frame);
stack_id stacks_append(struct stacks *stacks, node_id node, const frame_id *frames, size_t depth);

/* Each finds or makes one. */
frame_id stacks_add_frame(struct stacks *stacks, const struct frame *frame);
stack_id stacks_add(struct stacks *stacks, node_id node, const frame_id *frames, size_t depth);

/* stacks_add() in two steps. The first returns a hash for the second, and starts to fetch its slot,
 * so that many searches can wait for memory together. */
uint64_t stacks_expect(const struct stacks *stacks, node_id node, const frame_id *frames,
                       size_t depth);
stack_id stacks_add_expected(struct stacks *stacks, uint64_t hash, node_id node,
                             const frame_id *frames, size_t depth);

/* Gives back the memory that finding stacks and frames takes, once all have been added. */
void stacks_free_indexes(struct stacks *stacks);
void stacks_free(struct stacks *stacks);

#endif
