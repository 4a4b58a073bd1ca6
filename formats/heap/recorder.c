#include "formats/heap/recorder.h"

#include "names/allocator.h"

void heap_recorder_start(struct heap_recorder *recorder, struct load *load)
{
    *recorder = (struct heap_recorder){.heap = &load->document->heap, .functions = load->functions};
    recorder->heap->breakdown = "allocating function";
    recorder->heap->is_native = true;
}

uint32_t heap_recorder_add_call(struct heap_recorder *recorder, function_id function,
                                struct frame place)
{
    const struct text name = function_name(recorder->functions, function);
    const struct function *described = function_at(recorder->functions, function);
    const struct heap_call call = {function, place.line, place.file,
                                   name_is_allocator(name, described->module, described->location)};
    return (uint32_t)vec_push(&recorder->heap->stacks.calls, call);
}

uint32_t heap_recorder_add_stack(struct heap_recorder *recorder, uint32_t caller,
                                 struct call_range calls)
{
    struct heap_stacks *stacks = &recorder->heap->stacks;
    return (uint32_t)vec_push(&stacks->all, (struct heap_stack){caller, calls, NO_ID});
}

/* A stack's owner is its innermost call that is no allocator, or failing that its innermost. */
static void find_new_owners(struct heap_recorder *recorder)
{
    const struct heap_stacks *stacks = &recorder->heap->stacks;
    while (recorder->owners.count < stacks->all.count) {
        const uint32_t caller = stacks->all.at[recorder->owners.count].caller;
        const struct call_range calls = stacks->all.at[recorder->owners.count].calls;

        uint32_t owner = caller == NO_ID ? NO_ID : recorder->owners.at[caller];
        for (uint32_t call = calls.first; call < calls.first + calls.count; call++)
            if (!stacks->calls.at[call].is_allocator || owner == NO_ID ||
                stacks->calls.at[owner].is_allocator)
                owner = call;
        vec_push(&recorder->owners, owner);
    }
}

static band_id band_of(struct heap_recorder *recorder, uint32_t stack)
{
    find_new_owners(recorder);

    struct heap *heap = recorder->heap;
    const uint32_t owner = recorder->owners.at[stack];
    const function_id function = owner == NO_ID ? NO_ID : heap->stacks.calls.at[owner].function;

    const band_id band = map_intern(&recorder->bands, function, (band_id)heap->bands.count);
    if (band < heap->bands.count)
        return band;

    vec_push(&recorder->band_bytes, 0);
    if (function == NO_ID)
        return heap_add_band(heap, TEXT("<no stack>"), NULL, 0);
    return heap_add_band(heap, function_name(recorder->functions, function), &function, 1);
}

void heap_recorder_change(struct heap_recorder *recorder, uint32_t stack, int64_t bytes)
{
    struct heap_stacks *stacks = &recorder->heap->stacks;
    if (bytes == 0)
        return;

    if (stacks->all.at[stack].band == NO_ID)
        stacks->all.at[stack].band = band_of(recorder, stack);
    recorder->band_bytes.at[stacks->all.at[stack].band] += bytes;
    vec_push(&stacks->changes, (struct heap_change){stack, bytes});
}

void heap_recorder_take_census(struct heap_recorder *recorder, int64_t time)
{
    for (band_id band = 0; band < recorder->band_bytes.count; band++)
        if (recorder->band_bytes.at[band])
            heap_add_sample(recorder->heap, band, recorder->band_bytes.at[band]);
    heap_end_census(recorder->heap, time);
}

void heap_recorder_free(struct heap_recorder *recorder)
{
    vec_free(&recorder->owners);
    map_free(&recorder->bands);
    vec_free(&recorder->band_bytes);
}
