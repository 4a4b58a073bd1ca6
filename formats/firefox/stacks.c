#include "formats/firefox/stacks.h"

/* In `caller_node`, where NO_ID is TREE_ROOT. */
#define UNPLACED (NO_ID - 1)

void stack_converter_start(struct stack_converter *converter, struct thread_tables tables,
                           struct frame_namer *namer, struct builder *builder)
{
    const size_t count = MIN(tables_column(tables, STACK_FRAME)->count, UNPLACED);
    *converter = (struct stack_converter){.tables = tables,
                                          .namer = namer,
                                          .builder = builder,
                                          .stack_count = count,
                                          .caller_node = memory_alloc(count, sizeof(node_id)),
                                          .converted = ids_unset(count)};
    for (size_t stack = 0; stack < count; stack++)
        converter->caller_node[stack] = UNPLACED;
}

void stack_converter_free(struct stack_converter *converter)
{
    vec_free(&converter->levels);
    vec_free(&converter->frame_ids);
    map_free(&converter->span_of);
    vec_free(&converter->spans);
    free(converter->caller_node);
    free(converter->converted);
    vec_free(&converter->waiting);
    vec_free(&converter->frames);
}

/* A caller always comes earlier in the table, so there can be no cycle. NO_ID for a root. */
static uint32_t caller_of(struct stack_converter *converter, uint32_t stack)
{
    const uint32_t offset = tables_index(converter->tables, STACK_PREFIX_OFFSET, stack);
    const uint32_t prefix = tables_index(converter->tables, STACK_PREFIX, stack);
    if (offset != NO_ID && offset > 0 && offset <= stack)
        return stack - offset;
    if (prefix < stack)
        return prefix;

    const bool is_root =
        offset == 0 ||
        (prefix == NO_ID && stack < tables_column(converter->tables, STACK_PREFIX)->count);
    converter->namer->incomplete |= !is_root;
    return NO_ID;
}

static struct level_span name_frame(struct stack_converter *converter, uint32_t frame, bool is_leaf)
{
    const uint32_t first = (uint32_t)converter->levels.count;
    frame_namer_add(converter->namer, converter->tables, frame, is_leaf, &converter->levels);

    for (size_t i = first; i < converter->levels.count; i++) {
        const struct frame *place = &converter->levels.at[i].frame;
        converter->has_lines |= place->line || place->address;
        vec_push(&converter->frame_ids,
                 stacks_add_frame(builder_stacks(converter->builder), place));
    }
    return (struct level_span){first, (uint32_t)converter->levels.count - first};
}

/* The levels that a stack adds to its caller's. Gecko's "(root)" is no function, and adds none. */
static struct level_span levels_of(struct stack_converter *converter, uint32_t stack, bool is_leaf)
{
    const uint32_t frame = tables_index(converter->tables, STACK_FRAME, stack);
    const uint32_t index =
        map_intern(&converter->span_of, map_pair(frame, is_leaf), (uint32_t)converter->spans.count);
    if (index == converter->spans.count) {
        const struct level_span named = name_frame(converter, frame, is_leaf);
        vec_push(&converter->spans, named);
    }

    struct level_span span = converter->spans.at[index];
    const function_id outermost = converter->levels.at[span.first].function;
    if (caller_of(converter, stack) == NO_ID &&
        text_is(function_at(builder_functions(converter->builder), outermost)->symbol, "(root)"))
        span.count = 0;
    return span;
}

static node_id place_under(struct stack_converter *converter, node_id node, uint32_t stack,
                           bool is_leaf)
{
    const struct level_span span = levels_of(converter, stack, is_leaf);
    for (uint32_t i = 0; i < span.count; i++)
        node =
            builder_child(converter->builder, node, converter->levels.at[span.first + i].function);
    return node;
}

static node_id place_callers(struct stack_converter *converter, uint32_t leaf)
{
    id_vec *waiting = &converter->waiting;
    uint32_t stack = caller_of(converter, leaf);
    for (; stack != NO_ID && converter->caller_node[stack] == UNPLACED;
         stack = caller_of(converter, stack))
        vec_push(waiting, stack);

    node_id node = stack == NO_ID ? TREE_ROOT : converter->caller_node[stack];
    while (waiting->count) {
        stack = waiting->at[--waiting->count];
        node = place_under(converter, node, stack, false);
        converter->caller_node[stack] = node;
    }
    return node;
}

/* The file shares the outer frames of its stacks, and ours each list all their lines. A stack that
 * is very deep goes without them, or a small file could fill the memory. */
static stack_id stack_with_lines(struct stack_converter *converter, uint32_t leaf, node_id node)
{
    enum { DEEPEST_WITH_LINES = 4096 };
    id_vec *waiting = &converter->waiting;
    for (uint32_t stack = leaf; stack != NO_ID; stack = caller_of(converter, stack)) {
        if (vec_push(waiting, stack) == DEEPEST_WITH_LINES) {
            waiting->count = 0;
            return stack_of_node(node);
        }
    }

    converter->frames.count = 0;
    while (waiting->count) {
        const uint32_t stack = waiting->at[--waiting->count];
        const struct level_span span = levels_of(converter, stack, stack == leaf);
        for (uint32_t i = 0; i < span.count; i++)
            vec_push(&converter->frames, converter->frame_ids.at[span.first + i]);
    }
    return stacks_add(builder_stacks(converter->builder), node, converter->frames.at,
                      converter->frames.count);
}

stack_id stack_converter_find(struct stack_converter *converter, uint32_t stack)
{
    if (stack >= converter->stack_count) {
        converter->namer->incomplete |= stack != NO_ID;
        return stack_of_node(TREE_ROOT);
    }

    if (converter->converted[stack] == NO_ID) {
        const node_id node = place_under(converter, place_callers(converter, stack), stack, true);
        converter->converted[stack] =
            converter->has_lines ? stack_with_lines(converter, stack, node) : stack_of_node(node);
    }
    return converter->converted[stack];
}
