#include "model/stack_tree.h"

#include "base/progress.h"

/* A stack on its way down the tree. */
struct descent {
    size_t at; /* the place of its next frame in the table of stacks */
    uint32_t frames_left;
    uint32_t stack;
};

/* The descents [first, end) all go on to one child of `parent`. */
struct branch {
    uint32_t first, end;
    node_id parent;
    function_id function;
};

struct sorter {
    struct builder *builder;
    struct stacks *stacks;
    const function_id *function_of_frame;
    struct descent *descents, *spare;
    function_id *next_function; /* beside `spare` */
    uint32_t *tally;            /* by function; all 0 between steps */
    id_vec children;            /* of the node in hand, in order of first appearance */
    VEC(struct branch) pending; /* the last is the next in preorder */
};

static inline function_id take_function(const struct sorter *sorter, struct descent *descent)
{
    descent->frames_left--;
    return sorter->function_of_frame[stacks_frame_at(sorter->stacks, descent->at++)];
}

static void append_rest(struct sorter *sorter, node_id node, struct descent descent)
{
    while (descent.frames_left > 0)
        node = builder_append(sorter->builder, node, take_function(sorter, &descent));
    sorter->stacks->node.at[descent.stack] = node;
}

/* Moves the descents that go on below a node to `spare`, and returns their number. */
static uint32_t list_children(struct sorter *sorter, node_id node, uint32_t first, uint32_t end)
{
    enum { LOOK_AHEAD = 16 };
    uint32_t count = 0;
    sorter->children.count = 0;

    for (uint32_t i = first; i < end; i++) {
        stacks_prefetch(sorter->stacks, sorter->descents[MIN(i + LOOK_AHEAD, end - 1)].at);
        struct descent descent = sorter->descents[i];
        if (descent.frames_left == 0) {
            sorter->stacks->node.at[descent.stack] = node;
            continue;
        }

        const function_id function = take_function(sorter, &descent);
        if (sorter->tally[function]++ == 0)
            vec_push(&sorter->children, function);
        sorter->next_function[count] = function;
        sorter->spare[count++] = descent;
    }
    return count;
}

/* A counting sort of a node's descents by their next function. */
static void divide(struct sorter *sorter, node_id node, uint32_t first, uint32_t end)
{
    const uint32_t count = list_children(sorter, node, first, end);

    uint32_t limit = first + count;
    for (size_t child = sorter->children.count; child-- > 0;) {
        const function_id function = sorter->children.at[child];
        const uint32_t start = limit - sorter->tally[function];
        vec_push(&sorter->pending, (struct branch){start, limit, node, function});
        sorter->tally[function] = limit = start;
    }

    for (uint32_t i = 0; i < count; i++)
        sorter->descents[sorter->tally[sorter->next_function[i]]++] = sorter->spare[i];
    for (size_t child = 0; child < sorter->children.count; child++)
        sorter->tally[sorter->children.at[child]] = 0;
}

static void append_nodes(struct sorter *sorter, uint32_t count)
{
    divide(sorter, TREE_ROOT, 0, count);
    for (uint64_t steps = 0; sorter->pending.count > 0 && progress_step(steps, 0); steps++) {
        const struct branch branch = sorter->pending.at[--sorter->pending.count];
        const node_id node = builder_append(sorter->builder, branch.parent, branch.function);
        if (branch.end - branch.first == 1)
            append_rest(sorter, node, sorter->descents[branch.first]);
        else
            divide(sorter, node, branch.first, branch.end);
    }
}

static bool has_places(const struct stacks *stacks)
{
    for (size_t i = 0; i < stacks->frames.count; i++)
        if (stacks->frames.at[i].line || stacks->frames.at[i].binary)
            return true;
    return false;
}

static void keep_only_nodes(struct samples *samples, struct stacks *stacks)
{
    for (size_t sample = 0; sample < samples->count; sample++)
        samples->stack[sample] = stack_of_node(stack_node(stacks, samples->stack[sample]));
    stacks_free(stacks);
}

void stack_tree_build(struct builder *builder, const function_id *function_of_frame)
{
    struct stacks *stacks = builder_stacks(builder);
    const uint32_t count = stacks_count(stacks);
    stacks_free_indexes(stacks);

    struct sorter sorter = {
        .builder = builder,
        .stacks = stacks,
        .function_of_frame = function_of_frame,
        .descents = memory_alloc(count, sizeof(struct descent)),
        .spare = memory_alloc(count, sizeof(struct descent)),
        .next_function = memory_alloc(count, sizeof(function_id)),
        .tally = memory_zeroed(functions_count(builder->functions), sizeof(uint32_t))};

    size_t at = 0;
    for (uint32_t stack = 0; stack < count; stack++) {
        sorter.descents[stack] =
            (struct descent){at, (uint32_t)(stacks->end.at[stack] - at), stack};
        at = stacks->end.at[stack];
    }
    append_nodes(&sorter, count);

    free(sorter.descents);
    free(sorter.spare);
    free(sorter.next_function);
    free(sorter.tally);
    vec_free(&sorter.children);
    vec_free(&sorter.pending);

    if (!has_places(stacks))
        keep_only_nodes(builder_samples(builder), stacks);

    /* The tree's other columns come next. 73 MB of perf.data peak 35 MB lower with this. */
    memory_trim();
}
