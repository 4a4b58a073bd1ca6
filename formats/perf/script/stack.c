#include "formats/perf/script/stack.h"

#include "formats/perf/names.h"

/* To clear the table of recent functions takes longer than to read a small file. */
enum { RECENT_SLOTS = 1 << 15, FRAMES_WITHOUT_RECENT = 2 * RECENT_SLOTS };

static void enter_library(struct perf_stack *stack, struct text library)
{
    if (library.at == stack->library_in_text.at && library.length == stack->library_in_text.length)
        return;

    stack->library_in_text = library;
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

static struct recent_function *recent_at(const struct perf_stack *stack, uint64_t start)
{
    return &stack->recent[map_hash(start) % RECENT_SLOTS];
}

void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame)
{
    if (stack->frames.count == 0 && stack->kept_names > 0) {
        arena_free(&stack->names);
        stack->kept_names = 0;
    }

    /* Field by field and in place: to copy a struct that was just written stalls the processor,
     * which cost 8% of the load of 457 MB of text. */
    vec_reserve(&stack->frames, stack->frames.count + 1);
    struct printed_frame *printed = &stack->frames.at[stack->frames.count++];
    printed->name = frame->symbol.length ? frame->symbol : TEXT(PERF_UNKNOWN);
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
    if (stack->recent)
        __builtin_prefetch(recent_at(stack, printed->start.address));
}

void perf_stack_leave_text(struct perf_stack *stack)
{
    for (; stack->kept_names < stack->frames.count; stack->kept_names++) {
        struct text *name = &stack->frames.at[stack->kept_names].name;
        *name = arena_keep(&stack->names, *name);
    }
    stack->library_in_text = (struct text){0};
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

static frame_id find_frame(struct perf_stack *stack, const struct printed_frame *printed)
{
    const struct start start = printed->is_inlined ? (struct start){0} : printed->start;
    const uint32_t symbol = sightings_symbol(&stack->sightings, printed->name);
    const uint32_t id = sightings_add(&stack->sightings, symbol, printed->module, start);
    if (printed->module == NO_ID)
        stack->sightings.all.at[id].host = printed->start.address;
    return frame_of(stack, id, printed->place);
}

static frame_id identify(struct perf_stack *stack, const struct printed_frame *printed)
{
    const struct text name = printed->name;
    const bool is_plain = !printed->is_inlined && !printed->place && printed->module != NO_ID &&
                          printed->start.kind == START_IN_FILE;
    if (!stack->recent || !is_plain || name.length > sizeof stack->recent->name)
        return find_frame(stack, printed);

    struct recent_function *recent = recent_at(stack, printed->start.address);
    if (recent->start != printed->start.address || recent->module != printed->module ||
        !text_equal(name, (struct text){recent->name, recent->name_length})) {
        recent->start = printed->start.address;
        recent->module = printed->module;
        recent->frame = find_frame(stack, printed);
        recent->name_length = (uint8_t)name.length;
        memcpy(recent->name, name.at, name.length);
    }
    return recent->frame;
}

void perf_stack_identify(struct perf_stack *stack)
{
    const size_t depth = stack->frames.count;
    vec_reserve(&stack->identified, depth);
    stack->identified.count = 0;

    stack->frames_seen += depth;
    if (!stack->recent && stack->frames_seen > FRAMES_WITHOUT_RECENT) {
        const size_t bytes = RECENT_SLOTS * sizeof *stack->recent;
        stack->recent =
            memset(memory_checked(aligned_alloc(sizeof *stack->recent, bytes)), 0, bytes);
    }

    /* From the outside in, so that each real frame comes before what is inlined into it. */
    for (size_t i = depth; i-- > 0;) {
        struct printed_frame *frame = &stack->frames.at[i];
        const struct printed_frame *outer = frame + 1;
        frame->is_inlined = frame->is_inlined && i + 1 < depth && outer->address == frame->address;
        if (frame->is_inlined)
            frame->module = outer->module;

        stack->identified.at[stack->identified.count++] = identify(stack, frame);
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
    arena_free(&stack->names);
    free(stack->recent);
}
