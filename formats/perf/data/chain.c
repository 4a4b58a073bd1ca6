#include "formats/perf/data/chain.h"

enum { WORD = sizeof(uint64_t) };

/* The registers that perf asks for, as bits of `sample_regs_user`. */
#define X86_64_REGISTERS UINT64_C(0xff0fff)
#define AARCH64_REGISTERS UINT64_C(0x1ffffffff)
enum { AARCH64_LR = 30, AARCH64_SP = 31, AARCH64_PC = 32 };

static bool copies_stacks(const struct attribute *event)
{
    const uint64_t needed = SAMPLE_REGS_USER | SAMPLE_STACK_USER;
    return (event->sample_type & needed) == needed;
}

/* A recording that was killed does not name its processor, but the registers give that away. */
static void identify_processor(struct chain_maker *maker, uint64_t register_mask)
{
    const char *name = maker->survey->architecture;
    bool is_x86_64 = register_mask == X86_64_REGISTERS;
    bool is_aarch64 = (register_mask & ~(UINT64_C(1) << 46)) == AARCH64_REGISTERS;
    if (name) {
        is_x86_64 = strcmp(name, "x86_64") == 0;
        is_aarch64 = strcmp(name, "aarch64") == 0;
    }

    maker->knows_processor = is_x86_64 || is_aarch64;
    maker->processor = is_aarch64 ? PROCESSOR_AARCH64 : PROCESSOR_X86_64;
}

bool chain_maker_start(struct chain_maker *maker, struct survey *survey,
                       struct chain_faults *faults)
{
    *maker = (struct chain_maker){.survey = survey, .faults = faults, .object = UNMAPPED_OBJECT};
    identify_processor(maker, 0);

    for (size_t i = 0; i < survey->attributes.all.count; i++) {
        const struct attribute *event = &survey->attributes.all.at[i];
        if (!copies_stacks(event))
            continue;

        identify_processor(maker, event->register_mask);
        if (!maker->knows_processor)
            return survey_refuse(survey, "its stacks were recorded with --call-graph dwarf, and "
                                         "proftui unwinds only those of x86-64 and AArch64");
    }
    return true;
}

/* From addresses to places in objects. */

static inline const struct mapping *mapping_at(struct chain_maker *maker, task_id process,
                                               uint64_t address)
{
    return tasks_mapping_at(&maker->survey->tasks, process, address, maker->time)->mapping;
}

static inline uint64_t offset_in(const struct mapping *mapping, uint64_t address)
{
    return address - mapping->start + mapping->offset;
}

/* Opening a binary at its first frame lets its DWARF be inflated during the walk over the samples,
 * and not after it: 50 ms for the C library's. */
static inline void enter_object(struct chain_maker *maker, uint32_t object)
{
    if (object == maker->object)
        return;

    maker->object = object;
    maker->binary = objects_binary(&maker->survey->objects, object);
}

static inline struct place_in_object place_of(struct chain_maker *maker, enum cpu_mode mode,
                                              uint64_t address)
{
    if (mode == MODE_HYPERVISOR)
        return (struct place_in_object){0, HYPERVISOR_OBJECT};
    if (mode != MODE_USER && mode != MODE_KERNEL)
        return (struct place_in_object){0, GUEST_OBJECT};

    const struct mapping *mapping =
        mapping_at(maker, mode == MODE_USER ? maker->process : THE_KERNEL, address);
    if (mapping) {
        enter_object(maker, mapping->object);
        return (struct place_in_object){offset_in(mapping, address), mapping->object};
    }

    /* perf lists no mapping for the kernel where its addresses are hidden. */
    if (mode == MODE_KERNEL)
        return (struct place_in_object){address, KERNEL_OBJECT};
    return (struct place_in_object){0, UNMAPPED_OBJECT};
}

static inline void push(struct chain_maker *maker, enum cpu_mode mode, uint64_t address)
{
    const struct place_in_object place = place_of(maker, mode, address);
    vec_push(&maker->places, place);
    maker->has_user_frames |= mode == MODE_USER;
}

static void locate(struct chain_maker *maker, const struct mapping *mapping, uint64_t address,
                   struct code_place *place)
{
    const struct object *object = &maker->survey->objects.all.at[mapping->object];
    enter_object(maker, mapping->object);
    if (object->kind != OBJECT_FILE)
        return;

    place->binary = maker->binary;
    sites_address_of(object, maker->binary, offset_in(mapping, address), &place->address);
}

/* Call chains. */

static enum cpu_mode mode_of_context(int64_t context)
{
    switch (context) {
    case CONTEXT_KERNEL:
        return MODE_KERNEL;
    case CONTEXT_USER:
    case CONTEXT_USER_DEFERRED:
        return MODE_USER;
    case CONTEXT_HV:
        return MODE_HYPERVISOR;
    default:
        return MODE_GUEST_KERNEL;
    }
}

static struct bytes deferred_chain(const struct survey *survey, struct bytes chain)
{
    const uint32_t id = map_get(&survey->deferred_by_cookie, take_u64(&chain));
    struct bytes rest = bytes_of(id == NO_ID ? TEXT("") : survey->deferred_chains.texts.at[id]);
    rest.big_endian = chain.big_endian;
    return rest;
}

struct leaf_search {
    struct chain_maker *maker;
    unsigned frames;
};

static bool count_frame(void *context, uint64_t address, struct code_place *place)
{
    struct leaf_search *search = context;
    const struct mapping *mapping = mapping_at(search->maker, search->maker->process, address);
    if (++search->frames > 1 || !mapping)
        return false;

    locate(search->maker, mapping, address, place);
    return true;
}

/* On AArch64 a function that calls none keeps its return address in a register, where the frame
 * pointers do not lead. perf records that register, and the unwinding rules say when it counts. */
static void push_caller_of_leaf(struct chain_maker *maker, const struct perf_sample *sample,
                                uint64_t leaf, struct bytes rest)
{
    const uint64_t mask = sample->event->register_mask;
    const uint64_t link_bit = UINT64_C(1) << AARCH64_LR;
    if (maker->processor != PROCESSOR_AARCH64 || !(mask & link_bit))
        return;

    struct bytes recorded = bytes_of(sample->registers);
    take_array(&recorded, (uint64_t)__builtin_popcountll(mask & (link_bit - 1)), WORD);
    const uint64_t link = take_u64(&recorded);
    if (link == 0 || link == take_u64(&rest))
        return;

    const uint64_t values[] = {link, 0, leaf};
    char registers[sizeof values];
    for (size_t i = 0; i < sizeof registers; i++)
        registers[i] = (char)(values[i / WORD] >> i % WORD * 8);

    const struct thread_state state = {.processor = PROCESSOR_AARCH64,
                                       .register_mask = link_bit | UINT64_C(1) << AARCH64_SP |
                                                        UINT64_C(1) << AARCH64_PC,
                                       .registers = {registers, sizeof registers},
                                       .stack = TEXT("")};
    struct leaf_search search = {maker, 0};
    unwind(&state, count_frame, &search);
    if (search.frames > 1)
        push(maker, MODE_USER, link - 1);
}

/* Most callers are in the same mapping as the frame before. To take a run of those at once saves
 * 25 ms for 6 million frames. */
static void push_neighbours(struct chain_maker *maker, enum cpu_mode mode, uint64_t latest,
                            struct bytes *chain)
{
    const task_id process = mode == MODE_USER ? maker->process : THE_KERNEL;
    const struct known_mapping known =
        *tasks_mapping_at(&maker->survey->tasks, process, latest, maker->time);
    if (!known.mapping || (mode != MODE_USER && mode != MODE_KERNEL))
        return;

    const struct mapping mapping = *known.mapping;
    vec_reserve(&maker->places, maker->places.count + bytes_left(chain) / WORD);
    struct place_in_object *place = maker->places.at + maker->places.count;

    struct bytes rest = *chain;
    while (bytes_left(&rest) >= WORD) {
        const uint64_t address = take_u64(&rest);
        if (address <= known.extent.low || address > known.extent.high ||
            address >= (uint64_t)CONTEXT_MAX)
            break;

        *place++ = (struct place_in_object){offset_in(&mapping, address - 1), mapping.object};
        chain->at = rest.at;
    }
    maker->places.count = (size_t)(place - maker->places.at);
}

/* The first address in each context is where the thread was stopped. The others are return
 * addresses, and the byte before one is in the call, which has the right line. */
static void push_call_chain(struct chain_maker *maker, const struct perf_sample *sample)
{
    const bool wants_callers = bytes_left(&sample->calls) == 0;
    const bool wants_user = !copies_stacks(sample->event);
    enum cpu_mode mode = MODE_USER;
    bool is_caller = false;
    bool was_deferred = false;

    for (struct bytes chain = sample->chain; bytes_left(&chain);) {
        const uint64_t address = take_u64(&chain);
        if (address >= (uint64_t)CONTEXT_MAX) {
            mode = mode_of_context((int64_t)address);
            is_caller = false;
            if ((int64_t)address == CONTEXT_USER_DEFERRED && !was_deferred) {
                chain = deferred_chain(maker->survey, chain);
                was_deferred = true;
            }
            continue;
        }

        if (mode == MODE_USER && (!wants_user || (is_caller && !wants_callers)))
            return;

        push(maker, mode, address - is_caller);
        if (mode == MODE_USER && !is_caller && wants_callers)
            push_caller_of_leaf(maker, sample, address, chain);
        if (wants_callers)
            push_neighbours(maker, mode, address - is_caller, &chain);
        is_caller = true;
    }
}

/* The processor has kept the address of each call that is still open. */
static void push_branches(struct chain_maker *maker, struct bytes calls)
{
    while (bytes_left(&calls)) {
        const uint64_t from = take_u64(&calls);
        const uint64_t to = take_u64(&calls);
        take_u64(&calls); /* the flags */

        if (!maker->has_user_frames)
            push(maker, MODE_USER, to);
        push(maker, MODE_USER, from);
    }
}

static bool is_at_the_limit(const struct chain_maker *maker, const struct attribute *event)
{
    enum { USUAL_LIMIT = 127 };
    return maker->places.count == (event->most_frames ? event->most_frames : USUAL_LIMIT);
}

/* Copied stacks. */

static bool push_unwound(void *context, uint64_t address, struct code_place *place)
{
    struct chain_maker *maker = context;
    const struct mapping *mapping = mapping_at(maker, maker->process, address);
    if (!mapping)
        return false;

    locate(maker, mapping, address, place);
    vec_push(&maker->places,
             (struct place_in_object){offset_in(mapping, address), mapping->object});
    maker->has_user_frames = true;
    return true;
}

/* The remedy depends on the last code that the unwinder reached. */
static void count_early_end(struct chain_maker *maker)
{
    const struct object *last = NULL;
    if (maker->has_user_frames)
        last = &maker->survey->objects.all.at[vec_last(&maker->places)->object];

    if (last && last->kind == OBJECT_JIT)
        maker->faults->lost_in_jit++;
    else if (last && last->kind == OBJECT_FILE && !objects_is_at_hand(last))
        maker->faults->no_binary++;
    else
        maker->faults->no_unwinding_rule++;
}

static void push_copied_stack(struct chain_maker *maker, const struct perf_sample *sample)
{
    /* A kernel thread has no user registers. */
    if (sample->register_abi != REGS_ABI_64) {
        maker->faults->is_32_bit += sample->register_abi == REGS_ABI_32;
        return;
    }

    const struct thread_state state = {.processor = maker->processor,
                                       .register_mask = sample->event->register_mask,
                                       .registers = sample->registers,
                                       .stack = sample->stack};
    const enum unwind_end end = unwind(&state, push_unwound, maker);

    /* Nor is there a stack while a program is being started or has ended. */
    if (end == UNWIND_COMPLETE || sample->stack.length == 0)
        return;
    if (end == UNWIND_STACK_RAN_OUT)
        maker->faults->stack_ran_out++;
    else
        count_early_end(maker);
}

/* The whole stack. */

/* The cost belongs to the sampled address, and a precise event's is a little before the one at
 * which the chain begins. True if it had to be added. */
static bool add_sampled_address(struct chain_maker *maker, const struct perf_sample *sample)
{
    if (!(sample->event->sample_type & SAMPLE_IP) || sample->mode == MODE_UNKNOWN)
        return false;

    const struct place_in_object place = place_of(maker, sample->mode, sample->address);
    object_places *places = &maker->places;
    if (places->count > 0 && places->at[0].object == place.object &&
        places->at[0].offset == place.offset)
        return false;

    vec_push(places, place);
    memmove(places->at + 1, places->at, (places->count - 1) * sizeof *places->at);
    places->at[0] = place;
    return true;
}

unsigned chain_make(struct chain_maker *maker, const struct perf_sample *sample, task_id process,
                    uint64_t time)
{
    maker->process = process;
    maker->time = time;
    maker->places.count = 0;
    maker->has_user_frames = false;

    unsigned traits = 0;
    push_call_chain(maker, sample);
    if (copies_stacks(sample->event))
        push_copied_stack(maker, sample);
    else if (bytes_left(&sample->calls))
        push_branches(maker, sample->calls);
    else if (is_at_the_limit(maker, sample->event))
        maker->faults->too_deep++;
    else if (maker->has_user_frames)
        traits |= PATH_BY_FRAME_POINTERS;

    if (add_sampled_address(maker, sample))
        traits |= PATH_HAS_ADDED_LEAF;
    return traits;
}

void chain_maker_free(struct chain_maker *maker)
{
    vec_free(&maker->places);
}
