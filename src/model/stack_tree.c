#include "model/stack_tree.h"

#include "base/progress.h"
#include "base/relay.h"

/* The stacks are sorted by their functions. Each then needs new nodes only for what it does not
 * share with the one before, and a second thread appends those while the sorting goes on.
 * For 4 million nodes, each of the two has about 80 ms of work.
 *
 *     stack               shared   new nodes
 *     main parse          0        main parse
 *     main parse lex      2        lex
 *     main draw fill      1        draw fill */

enum { LOOK_AHEAD = 16, STACKS_IN_A_JOB = 4096 };

/* A stack on its way down the tree. */
struct descent {
    size_t first; /* the place of its frames in the table of stacks */
    uint32_t depth;
    uint32_t stack;
};

/* The descents [first, end) have the same first `depth` functions. */
struct branch {
    uint32_t first, end;
    uint32_t depth;
};

/* What both threads see. The sorter leaves a descent alone once it is in its place. */
struct ordering {
    struct builder *builder;
    struct stacks *stacks;
    const function_id *function_of_frame;
    uint32_t count;
    struct descent *descents;
    uint32_t *shared; /* beside `descents` */
    id_vec path;      /* the nodes of the stack that was appended last */
};

struct sorter {
    struct ordering *ordering;
    struct descent *spare;
    function_id *next_function; /* beside `spare` */
    uint32_t *tally;            /* by function; all 0 between steps */
    id_vec children;            /* of the branch in hand, in order of first appearance */
    VEC(struct branch) pending; /* the last is the next in preorder */
};

static inline function_id function_at_place(const struct ordering *ordering, size_t place)
{
    return ordering->function_of_frame[stacks_frame_at(ordering->stacks, place)];
}

/* Appending. */

static void append_stack(const struct ordering *ordering, id_vec *path, uint32_t position)
{
    const struct descent descent = ordering->descents[position];
    const size_t shared = ordering->shared[position];

    /* The functions come first, in a loop of their own, so that their cache misses overlap. */
    vec_reserve(path, descent.depth);
    uint32_t *levels = path->at;
    for (size_t level = shared; level < descent.depth; level++)
        levels[level] = function_at_place(ordering, descent.first + level);

    node_id node = shared ? levels[shared - 1] : TREE_ROOT;
    for (size_t level = shared; level < descent.depth; level++)
        node = levels[level] = builder_append(ordering->builder, node, levels[level]);
    ordering->stacks->node.at[descent.stack] = node;
}

/* Fetching ahead, here and in the sort, saves 8% of the processor time for big.perf.data. gcc drops
 * a call that only prefetches, unless it is inlined early. */
static inline __attribute__((always_inline)) void prefetch_stack(const struct stacks *stacks,
                                                                 struct descent descent)
{
    stacks_prefetch(stacks, descent.first);
    stacks_prefetch(stacks, descent.first + descent.depth);
}

static void append_stacks(void *context, size_t job)
{
    struct ordering *ordering = context;
    const uint32_t first = (uint32_t)job * STACKS_IN_A_JOB;
    const uint32_t end = MIN(first + STACKS_IN_A_JOB, ordering->count);

    id_vec path = ordering->path;
    for (uint32_t i = first; i < end; i++) {
        prefetch_stack(ordering->stacks, ordering->descents[MIN(i + LOOK_AHEAD, end - 1)]);
        append_stack(ordering, &path, i);
    }
    ordering->path = path;
}

/* Sorting. */

/* The stacks that end at a branch come first in it. Moves the others to `spare`, and returns their
 * number. */
static uint32_t list_children(struct sorter *sorter, struct branch branch)
{
    const struct ordering *ordering = sorter->ordering;
    struct descent *descents = ordering->descents;
    uint32_t count = 0;
    sorter->children.count = 0;

    for (uint32_t i = branch.first; i < branch.end; i++) {
        stacks_prefetch(ordering->stacks,
                        descents[MIN(i + LOOK_AHEAD, branch.end - 1)].first + branch.depth);
        const struct descent descent = descents[i];
        if (descent.depth == branch.depth) {
            descents[i - count] = descent;
            ordering->shared[i - count] = branch.depth;
            continue;
        }

        const function_id function = function_at_place(ordering, descent.first + branch.depth);
        if (sorter->tally[function]++ == 0)
            vec_push(&sorter->children, function);
        sorter->next_function[count] = function;
        sorter->spare[count++] = descent;
    }
    return count;
}

/* A counting sort of a branch's descents by their next function. */
static void divide(struct sorter *sorter, struct branch branch)
{
    struct descent *descents = sorter->ordering->descents;
    uint32_t *shared = sorter->ordering->shared;
    const uint32_t shared_by_branch = shared[branch.first];
    const uint32_t count = list_children(sorter, branch);

    uint32_t limit = branch.end;
    for (size_t child = sorter->children.count; child-- > 0;) {
        const function_id function = sorter->children.at[child];
        const uint32_t start = limit - sorter->tally[function];
        if (limit - start > 1)
            vec_push(&sorter->pending, (struct branch){start, limit, branch.depth + 1});
        shared[start] = branch.depth;
        sorter->tally[function] = limit = start;
    }
    shared[branch.first] = shared_by_branch;

    for (uint32_t i = 0; i < count; i++)
        descents[sorter->tally[sorter->next_function[i]]++] = sorter->spare[i];
    for (size_t child = 0; child < sorter->children.count; child++)
        sorter->tally[sorter->children.at[child]] = 0;
}

/* Until the descents before `end` are in their places. False after a cancel. */
static bool sort_up_to(struct sorter *sorter, uint32_t end)
{
    for (uint64_t steps = 0; sorter->pending.count > 0 && vec_last(&sorter->pending)->first < end;
         steps++) {
        if (!progress_step(steps, 0))
            return false;
        divide(sorter, sorter->pending.at[--sorter->pending.count]);
    }
    return progress_poll(end, 0);
}

static void sort_and_append(struct ordering *ordering)
{
    const uint32_t count = ordering->count;
    struct sorter sorter = {
        .ordering = ordering,
        .spare = memory_alloc(count, sizeof(struct descent)),
        .next_function = memory_alloc(count, sizeof(function_id)),
        .tally = memory_zeroed(functions_count(ordering->builder->functions), sizeof(uint32_t))};
    vec_push(&sorter.pending, (struct branch){0, count, 0});

    struct relay appender;
    if (count > STACKS_IN_A_JOB)
        relay_start(&appender, append_stacks, ordering);
    else
        relay_start_alone(&appender, append_stacks, ordering);
    for (uint32_t done = 0; done < count && sort_up_to(&sorter, done + STACKS_IN_A_JOB);
         done += STACKS_IN_A_JOB)
        relay_hand_over(&appender);

    free(sorter.spare);
    free(sorter.next_function);
    free(sorter.tally);
    vec_free(&sorter.children);
    vec_free(&sorter.pending);
    relay_end(&appender);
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

    struct ordering ordering = {.builder = builder,
                                .stacks = stacks,
                                .function_of_frame = function_of_frame,
                                .count = count,
                                .descents = memory_alloc(count, sizeof(struct descent)),
                                .shared = memory_zeroed(count, sizeof(uint32_t))};

    size_t at = 0;
    for (uint32_t stack = 0; stack < count; stack++) {
        ordering.descents[stack] =
            (struct descent){at, (uint32_t)(stacks->end.at[stack] - at), stack};
        at = stacks->end.at[stack];
    }
    sort_and_append(&ordering);

    free(ordering.descents);
    free(ordering.shared);
    vec_free(&ordering.path);

    if (!has_places(stacks))
        keep_only_nodes(builder_samples(builder), stacks);

    /* The tree's other columns come next. 73 MB of perf.data peak 35 MB lower with this. */
    if (count > STACKS_IN_A_JOB)
        memory_trim();
}
