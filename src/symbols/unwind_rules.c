#include "symbols/binary_parts.h"

#ifdef HAVE_DWARF

#include <dwarf.h>
#include <elfutils/libdw.h>

/* In `by_address`, for an address that is known to have no rule. */
#define NO_RULE (NO_ID - 1)

static bool has_debug_frame(const struct elf_file *file)
{
    return elf_file_has(file, ".debug_frame") || elf_file_has(file, ".zdebug_frame");
}

/* To be freed. */
static Dwarf_Frame *find_frame(struct binary *binary, uint64_t address)
{
    struct unwind_rules *rules = &binary->unwind_rules;
    if (!rules->has_sought_eh_frame && binary->file.elf)
        rules->eh_frame = dwarf_getcfi_elf(binary->file.elf);
    rules->has_sought_eh_frame = true;

    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(rules->eh_frame, address, &frame) == 0)
        return frame;

    /* To ask libdw would be to wait until all the DWARF is inflated. */
    if (!has_debug_frame(&binary->file) && !has_debug_frame(&binary->debug_file))
        return NULL;

    Dwarf_CFI *debug_frame = dwarf_getcfi(debug_info_dwarf(binary->debug_info));
    return dwarf_cfi_addrframe(debug_frame, address, &frame) == 0 ? frame : NULL;
}

static struct recovery keep_expression(struct unwind_rules *rules, enum recovery_kind kind,
                                       const Dwarf_Op *operations, size_t count)
{
    /* An empty expression has no value, which is the right answer for an absurdly long one. */
    const struct recovery recovery = {.kind = (uint8_t)kind,
                                      .operation_count = count <= UINT8_MAX ? (uint8_t)count : 0,
                                      .first_operation = (uint32_t)rules->operations.count};
    for (size_t i = 0; i < recovery.operation_count; i++)
        vec_push(&rules->operations, (struct operation){operations[i].atom, operations[i].number,
                                                        operations[i].number2});
    return recovery;
}

static struct recovery in_register(uint64_t number, uint64_t offset)
{
    return (struct recovery){
        .kind = RECOVER_REGISTER, .base = (uint8_t)MIN(number, REGISTER_COUNT), .offset = offset};
}

/* libdw gives every rule as an expression. The common ones are recognised here. */
static struct recovery recovery_of(struct unwind_rules *rules, const Dwarf_Op *operations,
                                   size_t count)
{
    if (count == 1 && operations[0].atom == DW_OP_regx)
        return in_register(operations[0].number, 0);
    if (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
        operations[1].atom == DW_OP_plus_uconst)
        return (struct recovery){.kind = RECOVER_SAVED, .offset = operations[1].number};
    if (operations[count - 1].atom == DW_OP_stack_value)
        return keep_expression(rules, RECOVER_COMPUTED, operations, count - 1);
    return keep_expression(rules, RECOVER_SAVED_THERE, operations, count);
}

/* libdw's own rule for the stack pointer, which the unwinder applies anyway. */
static bool is_just_cfa(const Dwarf_Op *operations, size_t count)
{
    return count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
           operations[1].atom == DW_OP_stack_value;
}

static void add_recoveries(struct unwind_rules *rules, Dwarf_Frame *frame, struct unwind_rule *rule)
{
    rule->first_recovery = (uint32_t)rules->recoveries.count;
    for (int number = 0; number < REGISTER_COUNT; number++) {
        /* On x86-64 the return address is the last of the general registers. */
        if (number > rule->return_register + 1)
            break;

        Dwarf_Op room[3], *operations;
        size_t count;
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            continue;

        /* libdw also calls a register undefined when the rule does not mention it. Only for the
         * return address does that mean something. */
        if (count == 0 && operations && number == rule->return_register)
            rule->is_outermost = true;
        if (count == 0 || is_just_cfa(operations, count))
            continue;

        struct recovery recovery = recovery_of(rules, operations, count);
        recovery.target = (uint8_t)number;
        rule->reads_registers |= recovery.kind != RECOVER_SAVED;
        rule->moves_return_address |= number == rule->return_register;
        vec_push(&rules->recoveries, recovery);
        rule->recovery_count++;
    }
}

static uint32_t add_rule(struct unwind_rules *rules, Dwarf_Frame *frame)
{
    struct unwind_rule rule = {0};
    const int return_register = dwarf_frame_info(frame, NULL, NULL, &rule.is_signal_frame);
    Dwarf_Op *operations;
    size_t count;
    if (return_register < 0 || return_register >= REGISTER_COUNT ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
        return NO_RULE;

    if (count == 1 && operations[0].atom == DW_OP_bregx)
        rule.cfa = in_register(operations[0].number, operations[0].number2);
    else
        rule.cfa = keep_expression(rules, RECOVER_COMPUTED, operations, count);

    rule.return_register = (uint8_t)return_register;
    add_recoveries(rules, frame, &rule);
    vec_push(&rules->rules, rule);
    return (uint32_t)rules->rules.count - 1;
}

const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address)
{
    struct unwind_rules *rules = &binary->unwind_rules;
    uint32_t id = map_get(&rules->by_address, address);
    if (id == NO_ID) {
        Dwarf_Frame *frame = find_frame(binary, address);
        id = frame ? add_rule(rules, frame) : NO_RULE;
        free(frame);
        map_set(&rules->by_address, address, id);
    }
    return id == NO_RULE ? NULL : &rules->rules.at[id];
}

void unwind_rules_free(struct unwind_rules *rules)
{
    dwarf_cfi_end(rules->eh_frame);
    map_free(&rules->by_address);
    vec_free(&rules->rules);
    vec_free(&rules->recoveries);
    vec_free(&rules->operations);
}

#else

const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address)
{
    (void)binary, (void)address;
    return NULL;
}

void unwind_rules_free(struct unwind_rules *rules)
{
    (void)rules;
}

#endif
