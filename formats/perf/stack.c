#include "formats/perf/stack.h"

#include "formats/scan/scan.h"

#define UNKNOWN "[unknown]"

static struct text file_name_of(struct text library)
{
    if (text_ends(library, " (deleted)"))
        text_take_last_word(&library);
    return text_trim(text_starts(library, "[") ? library : path_base_name(library));
}

static uint32_t module_of(struct perf_stack *stack, struct text library)
{
    if (!text_equal(library, buffer_text(&stack->library))) {
        stack->library.count = 0;
        buffer_add(&stack->library, library);
        const size_t known = stack->modules.texts.count;
        stack->module = interner_add(&stack->modules, file_name_of(library));
        if (stack->module == known)
            interner_add(stack->binaries, library);
    }
    return stack->module;
}

static uint32_t add_function(struct perf_stack *stack, uint32_t symbol, uint32_t module)
{
    return (uint32_t)vec_push(&stack->functions, (struct perf_function){symbol, module});
}

static uint32_t symbol_of(struct perf_stack *stack, struct text name)
{
    const uint32_t symbol = interner_add(&stack->symbols, name.length ? name : TEXT(UNKNOWN));
    if (symbol == stack->first_function.count)
        vec_push(&stack->first_function, add_function(stack, symbol, NO_ID));
    return symbol;
}

/* A symbol's first function takes the first module that the symbol is seen in. */
static uint32_t function_of(struct perf_stack *stack, uint32_t symbol, uint32_t module)
{
    const uint32_t first = stack->first_function.at[symbol];
    uint32_t *first_module = &stack->functions.at[first].module;
    if (*first_module == NO_ID)
        *first_module = module;
    if (module == *first_module || module == NO_ID)
        return first;
    const uint32_t next = (uint32_t)stack->functions.count;
    const uint32_t other = map_intern(&stack->other_functions, map_pair(symbol, module), next);
    return other == next ? add_function(stack, symbol, module) : other;
}

static void place_inlined(struct perf_stack *stack, uint32_t module)
{
    for (size_t i = 0; i < stack->inlined.count; i++)
        vec_push(&stack->frames, function_of(stack, stack->inlined.at[i], module));
    stack->inlined.count = 0;
}

void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame)
{
    if (stack->inlined.count && !text_equal(frame->address, buffer_text(&stack->inlined_address)))
        place_inlined(stack, NO_ID);
    const uint32_t symbol = symbol_of(stack, frame->symbol);
    /* With source lines, the mark moves to the next line and leaves no library here. */
    if (frame->library.length == 0 || text_is(frame->library, "inlined")) {
        vec_push(&stack->inlined, symbol);
        stack->inlined_address.count = 0;
        buffer_add(&stack->inlined_address, frame->address);
        return;
    }
    const uint32_t module = module_of(stack, frame->library);
    place_inlined(stack, module);
    vec_push(&stack->frames, function_of(stack, symbol, module));
}

void perf_stack_clear(struct perf_stack *stack)
{
    stack->frames.count = stack->inlined.count = 0;
}

size_t perf_stack_move(struct perf_stack *stack, struct stack_batch *batch)
{
    place_inlined(stack, NO_ID);
    const size_t depth = stack->frames.count;
    perf_stack_clear(stack);
    return stack_batch_add_from_leaf(batch, stack->frames.at, depth);
}

/* Unknown code is named after its library, so that it stays apart wherever names are compared. */
static function_id intern(const struct perf_stack *stack, struct perf_function provisional,
                          struct functions *functions)
{
    struct function function = {.symbol = stack->symbols.texts.at[provisional.symbol]};
    if (provisional.module != NO_ID)
        function.module = stack->modules.texts.at[provisional.module];
    if (!text_is(function.symbol, UNKNOWN) || function.module.length == 0 ||
        text_is(function.module, UNKNOWN))
        return functions_add(functions, &function);
    struct buffer name = {0};
    buffer_add_string(&name, UNKNOWN " in ");
    buffer_add(&name, function.module);
    function.symbol = buffer_text(&name);
    const function_id id = functions_add(functions, &function);
    vec_free(&name);
    return id;
}

void perf_stack_name_nodes(const struct perf_stack *stack, struct builder *builder)
{
    function_id *final = memory_alloc(stack->functions.count, sizeof *final);
    for (size_t i = 0; i < stack->functions.count; i++)
        final[i] = intern(stack, stack->functions.at[i], builder->functions);
    for (node_id node = 0; node < builder->count; node++)
        builder->function[node] = final[builder->function[node]];
    free(final);
}

void perf_stack_free(struct perf_stack *stack)
{
    vec_free(&stack->frames);
    vec_free(&stack->inlined);
    vec_free(&stack->inlined_address);
    interner_free(&stack->symbols);
    interner_free(&stack->modules);
    vec_free(&stack->functions);
    vec_free(&stack->first_function);
    map_free(&stack->other_functions);
    vec_free(&stack->library);
}
