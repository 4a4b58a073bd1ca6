#include "document/heap_stacks.h"

#include "base/progress.h"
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

/* A flag for each stack that has a value, or leads to one that has. To be freed. */
static bool *find_needed(const struct heap_stacks *stacks, const int64_t *values,
                         const uint32_t *row_of, metric_id metric_count)
{
    bool *is_needed = memory_zeroed(stacks->all.count, sizeof *is_needed);
    for (size_t stack = stacks->all.count; stack-- > 0;) {
        const uint32_t caller = stacks->all.at[stack].caller;
        is_needed[stack] |= has_value(row_at(values, row_of, stack, metric_count), metric_count);
        if (is_needed[stack] && caller != NO_ID)
            is_needed[caller] = true;
    }
    return is_needed;
}

/* Where a stack is in the profile that is being built. */
struct placed {
    node_id node;
    uint32_t depth;
};

/* The frames of the last sample. The next one mostly begins with the same stacks. */
struct lines {
    frame_id *of_call;
    frame_id frames[DEEPEST_WITH_LINES];
    uint32_t stack_at[DEEPEST_WITH_LINES + 1]; /* by depth: the stack that ends there, or NO_ID */
    uint32_t depth;
};

static frame_id frame_of(struct lines *lines, const struct heap_stacks *stacks, uint32_t call,
                         struct builder *builder)
{
    if (lines->of_call[call] == NO_ID) {
        const struct frame frame = {.file = stacks->calls.at[call].file,
                                    .line = stacks->calls.at[call].line};
        lines->of_call[call] = stacks_add_frame(builder_stacks(builder), &frame);
    }
    return lines->of_call[call];
}

static stack_id with_lines(struct lines *lines, const struct heap_stacks *stacks, uint32_t stack,
                           struct placed placed, struct builder *builder)
{
    if (placed.depth > DEEPEST_WITH_LINES)
        return stack_of_node(placed.node);

    uint32_t depth = placed.depth;
    while (depth > 0 && !(depth <= lines->depth && lines->stack_at[depth] == stack)) {
        const struct call_range calls = stacks->all.at[stack].calls;
        for (uint32_t i = calls.count; i-- > 0; depth--) {
            lines->stack_at[depth] = i + 1 == calls.count ? stack : NO_ID;
            lines->frames[depth - 1] = frame_of(lines, stacks, calls.first + i, builder);
        }
        stack = stacks->all.at[stack].caller;
    }

    lines->depth = placed.depth;
    return stacks_add(builder_stacks(builder), placed.node, lines->frames, placed.depth);
}

enum { FETCHED_STACKS = 32, FETCHED_LEVELS = 8 };

/* A walk up a stack waits for memory at each caller, and walks that go side by side wait together.
 * So the callers of the next few stacks are fetched first. With 750,000 stacks that saves 50 ms. */
static void fetch_callers(const struct heap_stacks *stacks, uint32_t first, const bool *is_needed,
                          const struct placed *placed, const struct builder *builder)
{
    uint32_t callers[FETCHED_STACKS];
    node_id parents[FETCHED_STACKS] = {0};
    size_t count = 0;
    for (size_t id = first; id < MIN((size_t)first + FETCHED_STACKS, stacks->all.count); id++) {
        const uint32_t caller = stacks->all.at[id].caller;
        if (is_needed[id] && caller < first) {
            parents[count] = placed[caller].node;
            callers[count++] = caller;
        }
    }
    stack_batch_fetch_children(builder, parents, count);

    for (int level = 0; level < FETCHED_LEVELS; level++) {
        for (size_t i = 0; i < count; i++) {
            callers[i] = MIN(callers[i], stacks->all.at[callers[i]].caller); /* a root stays */
            __builtin_prefetch(&stacks->all.at[callers[i]]);
        }
    }
}

void heap_stacks_add_samples(const struct heap_stacks *stacks, const int64_t *values,
                             const uint32_t *row_of, struct builder *builder)
{
    const metric_id metric_count = builder_metrics(builder)->count;
    const size_t count = stacks->all.count;
    bool *is_needed = find_needed(stacks, values, row_of, metric_count);
    struct placed *placed = memory_alloc(count, sizeof *placed);
    struct lines lines = {.of_call = ids_unset(stacks->calls.count)};

    for (uint32_t id = 0; id < count && progress_step(id, count); id++) {
        if (id % FETCHED_STACKS == 0)
            fetch_callers(stacks, id, is_needed, placed, builder);

        const struct heap_stack *stack = &stacks->all.at[id];
        if (!is_needed[id])
            continue;

        struct placed here = {.node = TREE_ROOT};
        if (stack->caller != NO_ID)
            here = placed[stack->caller];
        for (uint32_t i = 0; i < stack->calls.count; i++, here.depth++) {
            const function_id function = stacks->calls.at[stack->calls.first + i].function;
            here.node = builder_child(builder, here.node, function);
        }
        placed[id] = here;

        const int64_t *row = row_at(values, row_of, id, metric_count);
        if (has_value(row, metric_count)) {
            const struct sample sample = {NO_TIME, with_lines(&lines, stacks, id, here, builder),
                                          NO_LABELS};
            builder_add_sample(builder, sample, row);
        }
    }

    free(lines.of_call);
    free(placed);
    free(is_needed);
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
