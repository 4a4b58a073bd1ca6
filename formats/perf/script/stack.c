#include "formats/perf/script/stack.h"

#include "formats/perf/names.h"

static void enter_library(struct perf_stack *stack, struct text library)
{
    if (text_equal(library, buffer_text(&stack->library)))
        return;

    stack->library.count = 0;
    buffer_add(&stack->library, library);
    interner_add(&stack->recorder->load->document->binaries, library);

    const struct text name = perf_name_module(library);
    stack->module = interner_add(&stack->sightings.modules, name);
    stack->module_is_jit =
        (text_starts(name, "perf-") && text_ends(name, ".map")) || text_starts(name, "jitted-");
}

void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame)
{
    const struct text name = frame->symbol.length ? frame->symbol : TEXT(PERF_UNKNOWN);

    /* Field by field and in place: to copy a struct that was just written stalls the processor,
     * which cost 8% of the load of 457 MB of text. */
    vec_reserve(&stack->frames, stack->frames.count + 1);
    struct printed_frame *printed = &stack->frames.at[stack->frames.count++];
    printed->symbol = sightings_symbol(&stack->sightings, name);
    printed->module = NO_ID;
    printed->address = frame->address;
    printed->start = (struct start){0};
    printed->place = 0;
    printed->is_inlined = text_is(frame->library, "inlined");
    if (frame->library.length && !printed->is_inlined) {
        enter_library(stack, frame->library);
        printed->module = stack->module;
    }

    /* A JIT compiles one function many times, each time to a new address. */
    const bool is_jit = printed->module != NO_ID && stack->module_is_jit;
    if (frame->has_offset && frame->offset < frame->address && !is_jit)
        printed->start = start_at(frame->address - frame->offset, frame->is_absolute);
}

void perf_stack_annotate(struct perf_stack *stack, const struct perf_source_line *source)
{
    if (stack->frames.count == 0)
        return;

    struct printed_frame *printed = vec_last(&stack->frames);
    printed->is_inlined |= source->is_inlined;
    if (source->line == 0)
        return;

    const struct frame place = {.file =
                                    functions_keep(stack->recorder->load->functions, source->file),
                                .line = source->line};
    printed->place = stacks_add_frame(&stack->places, &place) + 1;
}

static frame_id frame_of(struct perf_stack *stack, uint32_t sighting, uint32_t place)
{
    struct perf_recorder *recorder = stack->recorder;
    if (place) {
        const frame_id next = (frame_id)recorder->function_of_frame.count;
        const frame_id frame = map_intern(&stack->placed, map_pair(sighting, place), next);
        if (frame == next)
            perf_recorder_frame(recorder, sighting, &stack->places.frames.at[place - 1]);
        return frame;
    }

    if (sighting >= stack->unplaced.count)
        vec_extend(&stack->unplaced, (size_t)sighting + 1);
    if (stack->unplaced.at[sighting] == 0)
        stack->unplaced.at[sighting] =
            perf_recorder_frame(recorder, sighting, &(struct frame){0}) + 1;
    return stack->unplaced.at[sighting] - 1;
}

void perf_stack_identify(struct perf_stack *stack)
{
    const size_t depth = stack->frames.count;
    vec_reserve(&stack->identified, depth);
    stack->identified.count = 0;

    /* From the outside in, so that each real frame comes before what is inlined into it. */
    for (size_t i = depth; i-- > 0;) {
        struct printed_frame *frame = &stack->frames.at[i];
        const struct printed_frame *outer = frame + 1;
        frame->is_inlined = frame->is_inlined && i + 1 < depth && outer->address == frame->address;
        if (frame->is_inlined)
            frame->module = outer->module;

        const struct start start = frame->is_inlined ? (struct start){0} : frame->start;
        const uint32_t id = sightings_add(&stack->sightings, frame->symbol, frame->module, start);
        if (frame->module == NO_ID)
            stack->sightings.all.at[id].host = frame->start.address;
        stack->identified.at[stack->identified.count++] = frame_of(stack, id, frame->place);
    }
}

void perf_stack_free(struct perf_stack *stack)
{
    vec_free(&stack->frames);
    vec_free(&stack->identified);
    stacks_free(&stack->places);
    vec_free(&stack->unplaced);
    map_free(&stack->placed);
    sightings_free(&stack->sightings);
    vec_free(&stack->library);
}
