#include "model/stack_batch.h"

#include <assert.h>
#include <string.h>

/* A search down the tree as it was before the batch. */
struct search {
    uint32_t frame, end; /* in the batch's frames */
    node_id candidate;   /* for that frame */
    uint32_t stack;
};

/* Returns where the stack's frames go. */
static function_id *add_stack(struct stack_batch *batch, size_t depth)
{
    assert(batch->count < BATCH_STACKS);
    const size_t start = batch->frames.count;
    vec_reserve(&batch->frames, start + depth + 1); /* so that it is never NULL */
    batch->frames.count += depth;

    batch->count++;
    batch->start[batch->count + 1] = (uint32_t)batch->frames.count;
    return batch->frames.at + start;
}

size_t stack_batch_add(struct stack_batch *batch, const function_id *frames, size_t depth)
{
    function_id *to = add_stack(batch, depth);
    if (depth)
        memcpy(to, frames, depth * sizeof *to);
    return batch->count - 1;
}

size_t stack_batch_add_from_leaf(struct stack_batch *batch, const function_id *frames, size_t depth)
{
    function_id *to = add_stack(batch, depth);
    for (size_t level = 0; level < depth; level++)
        to[level] = frames[depth - 1 - level];
    return batch->count - 1;
}

static uint32_t depth_of(const struct stack_batch *batch, size_t stack)
{
    return batch->start[stack + 1] - batch->start[stack];
}

static uint32_t shared_with_previous(const struct stack_batch *batch, size_t stack)
{
    const function_id *before = batch->frames.at + batch->start[stack - 1];
    const function_id *frames = batch->frames.at + batch->start[stack];
    const uint32_t most = MIN(depth_of(batch, stack - 1), depth_of(batch, stack));

    uint32_t shared = 0;
    while (shared < most && before[shared] == frames[shared])
        shared++;
    return shared;
}

/* The first child of `parent` that could be `function`, or NO_ID. */
static inline node_id first_candidate(const struct builder *builder, node_id parent,
                                      function_id function)
{
    const node_id first = builder_sibling(builder, parent)->first_child;
    return first == WIDE_PARENT ? builder_find_wide(builder, parent, function) : first;
}

/* Looks at one candidate. False once the search has reached its leaf, or a node that is missing. */
static inline bool step(struct stack_batch *batch, const struct builder *builder,
                        struct search *search)
{
    const node_id node = search->candidate;
    const struct sibling *sibling = builder_sibling(builder, node);
    if (sibling->function != batch->frames.at[search->frame]) {
        search->candidate = sibling->next;
        return search->candidate != NO_ID;
    }

    batch->nodes.at[search->frame] = node;
    search->frame++;
    if (search->frame == search->end)
        return false;
    search->candidate = first_candidate(builder, node, batch->frames.at[search->frame]);
    return search->candidate != NO_ID;
}

/* Notes in `known` how many frames of each stack have their nodes after that. */
static void search_together(struct stack_batch *batch, const struct builder *builder,
                            struct search *searches, size_t count, uint32_t *known)
{
    while (count) {
        for (size_t i = 0; i < count;) {
            if (step(batch, builder, &searches[i])) {
                i++;
                continue;
            }
            known[searches[i].stack] = searches[i].frame - batch->start[searches[i].stack];
            searches[i] = searches[--count];
        }
    }
}

/* A stack that mostly repeats the one before, as in sorted input, needs no search. */
static void find_known_nodes(struct stack_batch *batch, const struct builder *builder,
                             const uint32_t *shared, uint32_t *known)
{
    struct search searches[BATCH_STACKS];
    size_t count = 0;
    for (uint32_t stack = 1; builder->count && stack <= batch->count; stack++) {
        if (shared[stack] * 2 >= depth_of(batch, stack))
            continue;

        const uint32_t start = batch->start[stack];
        const node_id candidate = first_candidate(builder, TREE_ROOT, batch->frames.at[start]);
        if (candidate != NO_ID)
            searches[count++] = (struct search){start, batch->start[stack + 1], candidate, stack};
    }
    search_together(batch, builder, searches, count, known);
}

/* Makes the nodes that are missing, and returns the leaf. The first `shared` nodes are those of
 * the stack before, and the first `known` have been found. */
static node_id complete(struct stack_batch *batch, struct builder *builder, size_t stack,
                        uint32_t shared, uint32_t known)
{
    const function_id *frames = batch->frames.at + batch->start[stack];
    node_id *nodes = batch->nodes.at + batch->start[stack];
    if (shared > known)
        memcpy(nodes, batch->nodes.at + batch->start[stack - 1], shared * sizeof *nodes);

    const uint32_t depth = depth_of(batch, stack);
    const uint32_t level = MAX(shared, known);
    const node_id parent = level ? nodes[level - 1] : TREE_ROOT;
    builder_descend(builder, parent, frames + level, depth - level, nodes + level);
    return depth ? nodes[depth - 1] : TREE_ROOT;
}

static void keep_only_last(struct stack_batch *batch)
{
    const uint32_t start = batch->start[batch->count];
    const size_t depth = batch->frames.count - start;
    memmove(batch->frames.at, batch->frames.at + start, depth * sizeof *batch->frames.at);
    memmove(batch->nodes.at, batch->nodes.at + start, depth * sizeof *batch->nodes.at);

    batch->frames.count = depth;
    batch->start[1] = (uint32_t)depth;
    batch->count = 0;
}

size_t stack_batch_build(struct stack_batch *batch, struct builder *builder)
{
    const size_t count = batch->count;
    if (count == 0)
        return 0;

    uint32_t shared[BATCH_STACKS + 1] = {0}, known[BATCH_STACKS + 1] = {0};
    vec_reserve(&batch->nodes, batch->frames.capacity);
    for (size_t stack = 1; stack <= count; stack++)
        shared[stack] = shared_with_previous(batch, stack);
    find_known_nodes(batch, builder, shared, known);

    for (size_t stack = 1; stack <= count; stack++)
        batch->leaf[stack - 1] = complete(batch, builder, stack, shared[stack], known[stack]);
    keep_only_last(batch);
    return count;
}

void stack_batch_fetch_children(const struct builder *builder, const node_id *parents, size_t count)
{
    assert(count <= BATCH_STACKS);
    if (!builder->siblings)
        return;

    node_id children[BATCH_STACKS];
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        children[left] = builder_sibling(builder, parents[i])->first_child;
        left += children[left] < WIDE_PARENT;
    }

    while (left) {
        const size_t walks = left;
        left = 0;
        for (size_t i = 0; i < walks; i++) {
            children[left] = builder_sibling(builder, children[i])->next;
            __builtin_prefetch(builder_sibling(builder, MIN(children[left], builder->count - 1)));
            left += children[left] != NO_ID;
        }
    }
}

void stack_batch_free(struct stack_batch *batch)
{
    vec_free(&batch->frames);
    vec_free(&batch->nodes);
}
