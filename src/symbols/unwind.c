#include "symbols/unwind.h"

#include "symbols/binary_parts.h"
#include "symbols/unwind_frame.h"

/* What differs between processors. Registers are numbered as in DWARF. */
struct convention {
    uint16_t machine;
    uint8_t program_counter, stack_pointer, frame_pointer;
    uint8_t link_register; /* where a call leaves the return address; NONE if it pushes it */
    uint64_t address_mask; /* leaves out the signature that pointer authentication adds */
    uint8_t from_perf[REGISTER_COUNT]; /* by perf's number for a register */
};

enum { NONE = REGISTER_COUNT };

static const struct convention conventions[] = {
    /* perf's order is ax bx cx dx si di bp sp ip, the flags, six segments, and r8 to r15. */
    [PROCESSOR_X86_64] = {MACHINE_X86_64, 16, 7, 6, NONE, UINT64_MAX, {0,    3,    2,    1,    4,
                                                                       5,    6,    7,    16,   NONE,
                                                                       NONE, NONE, NONE, NONE, NONE,
                                                                       NONE, 8,    9,    10,   11,
                                                                       12,   13,   14,   15,   NONE,
                                                                       NONE, NONE, NONE, NONE, NONE,
                                                                       NONE, NONE, NONE}},
    [PROCESSOR_AARCH64] = {MACHINE_AARCH64,
                           32,
                           31,
                           29,
                           30,
                           (UINT64_C(1) << 48) - 1,
                           {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                            17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32}},
};

struct unwinder {
    const struct convention *convention;
    struct unwind_frame frame;
    uint64_t floor;      /* the stack is known to be unwound up to here */
    bool is_interrupted; /* the frame stopped at its program counter, and not in a call before it */
};

enum step { STEP_TAKEN, STEP_OUTERMOST, STEP_RAN_OUT, STEP_FAILED };

static bool start(struct unwinder *unwinder, const struct thread_state *state)
{
    const struct convention *convention = &conventions[state->processor];
    *unwinder = (struct unwinder){convention, .frame.stack = state->stack, .is_interrupted = true};
    struct unwind_frame *frame = &unwinder->frame;

    struct text values = state->registers;
    for (unsigned bit = 0; bit < REGISTER_COUNT && values.length >= sizeof(uint64_t); bit++) {
        if (!(state->register_mask >> bit & 1))
            continue;
        if (convention->from_perf[bit] != NONE)
            frame_set_register(frame, convention->from_perf[bit], little_endian_word(values.at));
        values = text_after(values, sizeof(uint64_t));
    }

    uint64_t program_counter;
    if (!frame_register(frame, convention->stack_pointer, &frame->stack_start))
        frame->stack.length = 0;
    unwinder->floor = frame->stack_start;
    return frame_register(frame, convention->program_counter, &program_counter);
}

static enum step failure(const struct unwinder *unwinder)
{
    return unwinder->frame.has_overrun ? STEP_RAN_OUT : STEP_FAILED;
}

static inline bool read_saved(struct unwind_frame *frame, uint64_t address, unsigned target,
                              uint64_t *value)
{
    /* Compilers do not say when an epilogue has popped a register. Its place is then below the
     * stack pointer, and the register has the value again. */
    if (address < frame->stack_start)
        return frame_register(frame, target, value);
    return frame_read(frame, address, value);
}

static inline bool recover(struct unwind_frame *frame, const struct unwind_rules *rules,
                           const struct recovery *recovery, uint64_t *value)
{
    if (recovery->kind == RECOVER_SAVED)
        return read_saved(frame, frame->cfa + recovery->offset, recovery->target, value);

    if (recovery->kind == RECOVER_REGISTER) {
        if (!frame_register(frame, recovery->base, value))
            return false;
        *value += recovery->offset;
        return true;
    }

    if (!recovery->operation_count ||
        !frame_evaluate(frame, &rules->operations.at[recovery->first_operation],
                        recovery->operation_count, value))
        return false;
    return recovery->kind == RECOVER_COMPUTED || read_saved(frame, *value, recovery->target, value);
}

static enum step return_to(struct unwinder *unwinder, uint64_t address, uint64_t floor)
{
    /* A stack grows downwards. Only a function that has made no call can have used none of it. */
    const struct convention *convention = unwinder->convention;
    const bool may_be_empty = unwinder->is_interrupted && convention->link_register != NONE;
    if (floor < unwinder->floor || (floor == unwinder->floor && !may_be_empty))
        return STEP_FAILED;

    unwinder->floor = floor;
    unwinder->is_interrupted = false;
    address &= convention->address_mask;
    frame_set_register(&unwinder->frame, convention->program_counter, address);
    return address ? STEP_TAKEN : STEP_OUTERMOST;
}

/* For nearly every rule: all that it restores lies at fixed distances from the CFA. */
static void restore_saved(struct unwind_frame *frame, const struct unwind_rules *rules,
                          const struct unwind_rule *rule, unsigned stack_pointer)
{
    frame_set_register(frame, stack_pointer, frame->cfa);
    for (uint32_t i = 0; i < rule->recovery_count; i++) {
        const struct recovery *recovery = &rules->recoveries.at[rule->first_recovery + i];
        uint64_t value;
        if (read_saved(frame, frame->cfa + recovery->offset, recovery->target, &value))
            frame_set_register(frame, recovery->target, value);
        else
            frame_forget_register(frame, recovery->target);
    }
}

/* For one that reads the callee's registers, which must not change until all have been read. */
static void restore_together(struct unwind_frame *frame, const struct unwind_rules *rules,
                             const struct unwind_rule *rule, unsigned stack_pointer)
{
    struct unwind_frame callee = *frame;
    frame_set_register(frame, stack_pointer, frame->cfa);
    for (uint32_t i = 0; i < rule->recovery_count; i++) {
        const struct recovery *recovery = &rules->recoveries.at[rule->first_recovery + i];
        uint64_t value;
        if (recover(&callee, rules, recovery, &value))
            frame_set_register(frame, recovery->target, value);
        else
            frame_forget_register(frame, recovery->target);
    }
    frame->has_overrun = callee.has_overrun;
}

static enum step step_by_rule(struct unwinder *unwinder, const struct unwind_rules *rules,
                              const struct unwind_rule *rule)
{
    struct unwind_frame *frame = &unwinder->frame;
    if (rule->is_outermost)
        return STEP_OUTERMOST;

    uint64_t cfa;
    if (!recover(frame, rules, &rule->cfa, &cfa))
        return failure(unwinder);
    frame->cfa = cfa;

    const unsigned stack_pointer = unwinder->convention->stack_pointer;
    if (rule->reads_registers)
        restore_together(frame, rules, rule, stack_pointer);
    else
        restore_saved(frame, rules, rule, stack_pointer);

    uint64_t address;
    const bool has_return_address = rule->moves_return_address || unwinder->is_interrupted;
    if (!has_return_address || !frame_register(frame, rule->return_register, &address))
        return failure(unwinder);

    const enum step step = return_to(unwinder, address, cfa);
    unwinder->is_interrupted = rule->is_signal_frame;
    return step;
}

/* For code that has not touched the stack since it was called. */
static enum step step_from_entry(struct unwinder *unwinder)
{
    const struct convention *convention = unwinder->convention;
    struct unwind_frame *frame = &unwinder->frame;
    uint64_t address;
    if (frame_register(frame, convention->link_register, &address))
        return return_to(unwinder, address, unwinder->floor);

    if (convention->link_register != NONE || !frame_read(frame, unwinder->floor, &address))
        return failure(unwinder);
    frame_set_register(frame, convention->stack_pointer, unwinder->floor + 8);
    return return_to(unwinder, address, unwinder->floor + 8);
}

/* The frame pointer leads to the caller's frame pointer, with the return address above it. */
static enum step step_by_frame_pointer(struct unwinder *unwinder)
{
    /* Further up than any stack reaches, the register must be in use for something else. */
    const uint64_t largest_frame = 1 << 20;
    const struct convention *convention = unwinder->convention;
    struct unwind_frame *frame = &unwinder->frame;
    uint64_t record, next, address;
    if (!frame_register(frame, convention->frame_pointer, &record) || record % 8 != 0 ||
        record < unwinder->floor || record - unwinder->floor > largest_frame)
        return failure(unwinder);
    if (!frame_read(frame, record, &next) || !frame_read(frame, record + 8, &address))
        return failure(unwinder);

    /* On AArch64 the record can be anywhere in its frame, so the stack pointer is lost. */
    frame->known = 0;
    frame_set_register(frame, convention->frame_pointer, next);
    if (convention->link_register == NONE)
        frame_set_register(frame, convention->stack_pointer, record + 16);

    /* A zero here is more likely a stray value than the end of the stack. */
    return address ? return_to(unwinder, address, record + 16) : STEP_FAILED;
}

/* Some linkers write no rules for the stubs that they make. */
static bool is_at_entry(const struct code_place *place)
{
    const struct symbol *symbol = binary_symbol_at(place->binary, place->address);
    return symbol &&
           (symbol->address == place->address || text_ends(text_of(symbol->name), "@plt"));
}

/* The dynamic linker's first few instructions have no rule. A process starts with no frame pointer.
 */
static bool is_start_of_process(const struct unwinder *unwinder, const struct code_place *place)
{
    enum { LONGEST_START = 128 };
    const uint64_t entry = place->binary->file.entry;
    uint64_t frame_pointer;
    return entry && place->address - entry < LONGEST_START &&
           frame_register(&unwinder->frame, unwinder->convention->frame_pointer, &frame_pointer) &&
           frame_pointer == 0;
}

static enum step step_to_caller(struct unwinder *unwinder, const struct code_place *place)
{
    struct binary *binary = place->binary;
    if (!binary || binary->file.target.machine != unwinder->convention->machine)
        return step_by_frame_pointer(unwinder);

    const struct unwind_rule *rule = unwind_rule_at(binary, place->address);
    if (!rule && is_start_of_process(unwinder, place))
        return STEP_OUTERMOST;
    if (!rule && unwinder->is_interrupted && is_at_entry(place))
        return step_from_entry(unwinder);
    if (!rule)
        return step_by_frame_pointer(unwinder);

    uint64_t base;
    const bool can_apply = rule->cfa.kind != RECOVER_REGISTER || rule->is_outermost ||
                           frame_register(&unwinder->frame, rule->cfa.base, &base);
    if (!can_apply)
        return step_by_frame_pointer(unwinder);
    return step_by_rule(unwinder, &binary->unwind_rules, rule);
}

enum unwind_end unwind(const struct thread_state *state, frame_visitor *visit, void *context)
{
    struct unwinder unwinder;
    if (!start(&unwinder, state))
        return UNWIND_NO_RULE;

    /* Each call takes a word of the stack, but for the innermost. Bad rules could go on for ever.
     */
    const size_t most_frames = state->stack.length / sizeof(uint64_t) + 2;
    for (size_t i = 0; i < most_frames; i++) {
        uint64_t address = unwinder.frame.registers[unwinder.convention->program_counter];
        if (!unwinder.is_interrupted)
            address--;

        struct code_place place = {0};
        if (!visit(context, address, &place))
            break;

        const enum step step = step_to_caller(&unwinder, &place);
        if (step == STEP_OUTERMOST)
            return UNWIND_COMPLETE;
        if (step == STEP_RAN_OUT)
            return UNWIND_STACK_RAN_OUT;
        if (step == STEP_FAILED)
            break;
    }
    return UNWIND_NO_RULE;
}
