#include "formats/perf/script/stack.h"

#include "formats/perf/names.h"
#include "formats/perf/namesakes.h"

static void add_library(struct perf_stack *stack, uint32_t library)
{
    const struct text path = stack->known->libraries.texts.at[library];
    interner_add(&stack->recorder->load->document->binaries, path);

    const struct text name = perf_name_module(path);
    vec_extend(&stack->libraries, (size_t)library + 1);
    stack->libraries.at[library] = (struct printed_library){
        .is_seen = true,
        .is_jit =
            (text_starts(name, "perf-") && text_ends(name, ".map")) || text_starts(name, "jitted-"),
        .module = interner_add(&stack->sightings.modules, name)};
    if (stack->module_libraries.count < stack->sightings.modules.texts.count)
        vec_push(&stack->module_libraries, library);
}

static inline struct printed_library library_of(struct perf_stack *stack, uint32_t library)
{
    if (library >= INLINED_LIBRARY)
        return (struct printed_library){.module = NO_ID};

    if (library >= stack->libraries.count || !stack->libraries.at[library].is_seen)
        add_library(stack, library);
    return stack->libraries.at[library];
}

static inline void push(struct perf_stack *stack, const struct known_frame *frame, bool is_absolute)
{
    const struct printed_library library = library_of(stack, frame->library);
    stack->lacks_library = frame->library == NO_ID && stack->libraries.count > 0;

    /* Field by field and in place: to copy a struct that was just written stalls the processor,
     * which cost 8% of the load of 457 MB of text. */
    vec_reserve(&stack->frames, stack->frames.count + 1);
    struct printed_frame *printed = &stack->frames.at[stack->frames.count++];
    printed->symbol = frame->symbol;
    printed->module = library.module;
    printed->address = frame->address;
    printed->start = (struct start){0};
    printed->place = 0;
    printed->is_inlined = frame->library == INLINED_LIBRARY;

    /* A JIT compiles one function many times, each time to a new address. */
    if (frame->start && !library.is_jit)
        printed->start = start_at(frame->start, is_absolute);
}

void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame)
{
    const struct known_frame known = known_frame_of(stack->known, frame);
    push(stack, &known, frame->is_absolute);
}

static uint32_t find_line(struct known_frames *known, const struct chunk_names *lines, size_t place)
{
    uint32_t *memo = chunk_names_memo(lines, place);
    if (memo && *memo != NO_ID)
        return *memo;

    interner_fetch_ahead(&known->lines, lines->texts.at + place, lines->texts.count - place);
    const uint32_t line = known_frames_add_line(known, lines->texts.at[place]);
    if (memo)
        *memo = line;
    return line;
}

size_t perf_stack_push_lines(struct perf_stack *stack, const struct chunk_names *lines,
                             size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t line = find_line(stack->known, lines, first + i);
        if (line == NO_ID)
            return i;
        push(stack, &stack->known->by_line.at[line], false);
    }
    return count;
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

static uint32_t first_sighting(struct perf_stack *stack, uint32_t symbol)
{
    id_vec *firsts = &stack->first_sightings;
    if (symbol >= firsts->count)
        vec_extend(firsts, stack->known->symbols.texts.count);
    if (firsts->at[symbol] == 0)
        firsts->at[symbol] = sightings_add_symbol(&stack->sightings, symbol) + 1;
    return firsts->at[symbol] - 1;
}

static frame_id identify(struct perf_stack *stack, const struct printed_frame *printed)
{
    const struct start start = printed->is_inlined ? (struct start){0} : printed->start;
    const uint32_t first = first_sighting(stack, printed->symbol);
    const uint32_t id = sightings_add(&stack->sightings, first, printed->module, start);
    if (printed->module == NO_ID)
        stack->sightings.all.at[id].host = printed->start.address;
    return frame_of(stack, id, printed->place);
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

        stack->identified.at[stack->identified.count++] = identify(stack, frame);
    }
}

static uint32_t library_of_sighting(const struct perf_stack *stack, const struct sighting *sighting)
{
    return sighting->module == NO_ID ? NO_ID : stack->module_libraries.at[sighting->module];
}

static struct known_function *known_function_of(const struct perf_stack *stack,
                                                const struct sighting *sighting)
{
    return &stack->known->by_symbol.at[stack->sightings.symbols.at[sighting->symbol]];
}

/* The `firsts` of namesakes_resolve(), as far as earlier files have shown them. */
static function_id *recall_functions(const struct perf_stack *stack)
{
    function_id *functions = memory_alloc(stack->sightings.all.count, sizeof *functions);
    for (size_t id = 0; id < stack->sightings.all.count; id++) {
        const struct sighting *sighting = &stack->sightings.all.at[id];
        const struct known_function *known = known_function_of(stack, sighting);
        const bool is_same = known->library == library_of_sighting(stack, sighting);
        functions[id] = is_same ? known->function_plus_one - 1 : NO_ID;
    }
    return functions;
}

static void remember_functions(struct perf_stack *stack, const function_id *functions)
{
    for (size_t id = 0; id < stack->sightings.all.count; id++) {
        const struct sighting *sighting = &stack->sightings.all.at[id];
        *known_function_of(stack, sighting) =
            (struct known_function){functions[id] + 1, library_of_sighting(stack, sighting)};
    }
}

function_id *perf_stack_resolve(struct perf_stack *stack)
{
    stack->sightings.names = &stack->known->symbols;
    sightings_infer_modules(&stack->sightings);
    vec_extend(&stack->known->by_symbol, stack->first_sightings.count);

    function_id *firsts = recall_functions(stack);
    function_id *functions =
        namesakes_resolve(&stack->sightings, firsts, stack->recorder->load->functions);
    remember_functions(stack, firsts);
    free(firsts);
    return functions;
}

void perf_stack_free(struct perf_stack *stack)
{
    vec_free(&stack->frames);
    vec_free(&stack->identified);
    stacks_free(&stack->places);
    vec_free(&stack->unplaced);
    map_free(&stack->placed);
    sightings_free(&stack->sightings);
    vec_free(&stack->first_sightings);
    vec_free(&stack->libraries);
    vec_free(&stack->module_libraries);
}
