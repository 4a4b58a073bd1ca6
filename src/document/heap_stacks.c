#include "document/heap_stacks.h"

#include "base/progress.h"
#include "base/relay.h"
#include "model/stack_batch.h"

/* No profiler records this many. Deeper stacks go without lines, which would take memory in
 * proportion to the square of the depth. */
enum { DEEPEST_WITH_LINES = 1024 };

int64_t *heap_stacks_sizes(const struct heap_stacks *stacks, size_t change_count)
{
    int64_t *sizes = memory_zeroed(stacks->all.count, sizeof *sizes);
    for (size_t i = 0; i < change_count; i++)
        sizes[stacks->changes.at[i].stack] += stacks->changes.at[i].bytes;
    return sizes;
}

void heap_stacks_functions(const struct heap_stacks *stacks, uint32_t stack, id_vec *functions)
{
    size_t depth = 0;
    for (uint32_t level = stack; level != NO_ID; level = stacks->all.at[level].caller)
        depth += stacks->all.at[level].calls.count;

    vec_reserve(functions, depth);
    functions->count = depth;
    for (uint32_t level = stack; level != NO_ID; level = stacks->all.at[level].caller) {
        const struct call_range calls = stacks->all.at[level].calls;
        for (uint32_t i = calls.count; i-- > 0;)
            functions->at[--depth] = stacks->calls.at[calls.first + i].function;
    }
}

static const int64_t *row_at(const int64_t *values, const uint32_t *row_of, size_t stack,
                             metric_id metric_count)
{
    return values + (row_of ? row_of[stack] : stack) * metric_count;
}

static bool has_value(const int64_t *row, metric_id metric_count)
{
    for (metric_id metric = 0; metric < metric_count; metric++)
        if (row[metric])
            return true;
    return false;
}

enum stack_use { UNUSED, LEADS_TO_VALUE, HAS_VALUE };

/* An enum stack_use for each stack. To be freed. */
static uint8_t *find_uses(const struct heap_stacks *stacks, const int64_t *values,
                          const uint32_t *row_of, metric_id metric_count)
{
    uint8_t *uses = memory_zeroed(stacks->all.count, sizeof *uses);
    for (size_t stack = stacks->all.count; stack-- > 0;) {
        const uint32_t caller = stacks->all.at[stack].caller;
        if (has_value(row_at(values, row_of, stack, metric_count), metric_count))
            uses[stack] = HAS_VALUE;
        if (uses[stack] != UNUSED && caller != NO_ID)
            uses[caller] = LEADS_TO_VALUE;
    }
    return uses;
}

/* How far the loops over all stacks look ahead for callers, which lie anywhere before them. With
 * 750,000 stacks that saves 25 ms. */
enum { LOOK_AHEAD = 32 };

/* The lines of the samples are listed on a second thread, while the first finds their nodes. */
struct line_lister {
    const struct heap_stacks *stacks;
    const uint8_t *uses;
    struct stacks table; /* its nodes are the stacks' own numbers */
};

#define NOT_LISTED SIZE_MAX

/* Where in the table a stack's frames are, perhaps as the start of a longer stack. */
struct listing {
    size_t first;
    uint32_t depth;
};

struct listings {
    struct listing *of_stack;
    frame_id *of_call;
};

/* Only the calls of stacks that are not listed yet need be walked. The rest is copied. */
static void list_lines_of(const struct heap_stacks *stacks, uint32_t id, struct listings known,
                          struct stacks *table)
{
    frame_id frames[DEEPEST_WITH_LINES];
    const uint32_t depth = known.of_stack[id].depth;
    uint32_t level = depth;
    uint32_t stack = id;
    for (; level > 0 && known.of_stack[stack].first == NOT_LISTED;
         stack = stacks->all.at[stack].caller) {
        const struct call_range calls = stacks->all.at[stack].calls;
        level -= calls.count;
        for (uint32_t i = 0; i < calls.count; i++)
            frames[level + i] = known.of_call[calls.first + i];
        known.of_stack[stack].first = table->low.count;
    }

    assert(level == 0 || table->low.at);
    for (uint32_t i = 0; i < level; i++)
        frames[i] = stacks_frame_at(table, known.of_stack[stack].first + i);
    stacks_append(table, id, frames, depth);
}

static inline __attribute__((always_inline)) void expect_listings(const struct heap_stacks *stacks,
                                                                  uint32_t id,
                                                                  struct listings known,
                                                                  const struct stacks *table)
{
    if (id + LOOK_AHEAD >= stacks->all.count)
        return;

    const uint32_t later = stacks->all.at[id + LOOK_AHEAD].caller;
    const uint32_t sooner = stacks->all.at[id + LOOK_AHEAD / 2].caller;
    __builtin_prefetch(&known.of_stack[MIN(later, id)]);
    if (sooner < id && known.of_stack[sooner].first != NOT_LISTED)
        stacks_prefetch(table, known.of_stack[sooner].first);
}

static void list_lines(void *context, size_t job)
{
    (void)job;
    struct line_lister *lister = context;
    const struct heap_stacks *stacks = lister->stacks;
    struct stacks table = {0};
    const struct listings known = {memory_alloc(stacks->all.count, sizeof *known.of_stack),
                                   memory_alloc(stacks->calls.count, sizeof *known.of_call)};
    for (size_t call = 0; call < stacks->calls.count; call++) {
        const struct frame frame = {.file = stacks->calls.at[call].file,
                                    .line = stacks->calls.at[call].line};
        known.of_call[call] = stacks_add_frame(&table, &frame);
    }

    for (uint32_t id = 0; id < stacks->all.count; id++) {
        expect_listings(stacks, id, known, &table);

        const struct heap_stack *stack = &stacks->all.at[id];
        uint64_t depth = stack->calls.count;
        if (stack->caller != NO_ID)
            depth += known.of_stack[stack->caller].depth;
        known.of_stack[id] = (struct listing){NOT_LISTED, (uint32_t)MIN(depth, UINT32_MAX)};

        if (lister->uses[id] == HAS_VALUE && depth > 0 && depth <= DEEPEST_WITH_LINES)
            list_lines_of(stacks, id, known, &table);
    }

    free(known.of_stack);
    free(known.of_call);
    lister->table = table;
}

static void expect_parents(const struct heap_stacks *stacks, uint32_t first, const uint8_t *uses,
                           const node_id *nodes, const struct builder *builder)
{
    node_id parents[LOOK_AHEAD] = {0};
    size_t count = 0;
    for (size_t id = first; id < MIN((size_t)first + LOOK_AHEAD, stacks->all.count); id++)
        if (uses[id] != UNUSED && stacks->all.at[id].caller < first)
            parents[count++] = nodes[stacks->all.at[id].caller];
    stack_batch_fetch_children(builder, parents, count);
}

/* The node of each stack that is used. To be freed. */
static node_id *find_nodes(const struct heap_stacks *stacks, const uint8_t *uses,
                           struct builder *builder)
{
    const size_t count = stacks->all.count;
    node_id *nodes = memory_alloc(count, sizeof *nodes);
    for (uint32_t id = 0; id < count && progress_step(id, count); id++) {
        if (id % LOOK_AHEAD == 0)
            expect_parents(stacks, id, uses, nodes, builder);
        if (uses[id] == UNUSED)
            continue;

        const struct heap_stack *stack = &stacks->all.at[id];
        node_id node = stack->caller == NO_ID ? TREE_ROOT : nodes[stack->caller];
        for (uint32_t i = 0; i < stack->calls.count; i++)
            node = builder_child(builder, node, stacks->calls.at[stack->calls.first + i].function);
        nodes[id] = node;
    }
    return nodes;
}

void heap_stacks_add_samples(const struct heap_stacks *stacks, const int64_t *values,
                             const uint32_t *row_of, struct builder *builder)
{
    const metric_id metric_count = builder_metrics(builder)->count;
    uint8_t *uses = find_uses(stacks, values, row_of, metric_count);

    struct line_lister lister = {.stacks = stacks, .uses = uses};
    struct relay relay;
    relay_start(&relay, list_lines, &lister);
    relay_hand_over(&relay);
    node_id *nodes = find_nodes(stacks, uses, builder);
    relay_end(&relay);

    struct stacks *table = builder_stacks(builder);
    assert(table->frames.count == 0);
    *table = lister.table;

    const bool is_cancelled = progress_cancelled();
    uint32_t listed = 0;
    for (uint32_t id = 0; id < stacks->all.count && !is_cancelled; id++) {
        if (uses[id] != HAS_VALUE)
            continue;

        stack_id stack = stack_of_node(nodes[id]);
        if (listed < stacks_count(table) && table->node.at[listed] == id) {
            table->node.at[listed] = nodes[id];
            stack = listed++ | STACK_HAS_FRAMES;
        }
        builder_add_sample(builder, (struct sample){NO_TIME, stack, NO_LABELS},
                           row_at(values, row_of, id, metric_count));
    }

    free(nodes);
    free(uses);
}

bool heap_stacks_have_lines(const struct heap_stacks *stacks)
{
    for (size_t call = 0; call < stacks->calls.count; call++)
        if (stacks->calls.at[call].line)
            return true;
    return false;
}

void heap_stacks_free(struct heap_stacks *stacks)
{
    vec_free(&stacks->calls);
    vec_free(&stacks->all);
    vec_free(&stacks->changes);
}
