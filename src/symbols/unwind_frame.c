#include "symbols/unwind_frame.h"

#ifdef HAVE_DWARF

#include <dwarf.h>

struct operands {
    uint64_t at[32];
    size_t count;
};

static bool push(struct operands *operands, uint64_t value)
{
    if (operands->count == LENGTH(operands->at))
        return false;
    operands->at[operands->count++] = value;
    return true;
}

static bool pop(struct operands *operands, uint64_t *value)
{
    if (operands->count == 0)
        return false;
    *value = operands->at[--operands->count];
    return true;
}

static bool push_copy(struct operands *operands, uint64_t depth)
{
    return depth < operands->count && push(operands, operands->at[operands->count - 1 - depth]);
}

static bool push_register(struct operands *operands, const struct unwind_frame *frame,
                          uint64_t number, uint64_t offset)
{
    uint64_t value;
    return frame_register(frame, number, &value) && push(operands, value + offset);
}

static bool apply_binary(struct operands *operands, uint8_t code)
{
    uint64_t left, right;
    if (!pop(operands, &right) || !pop(operands, &left))
        return false;

    switch (code) {
    case DW_OP_swap:
        return push(operands, right) && push(operands, left);
    case DW_OP_plus:
        return push(operands, left + right);
    case DW_OP_minus:
        return push(operands, left - right);
    case DW_OP_mul:
        return push(operands, left * right);
    case DW_OP_and:
        return push(operands, left & right);
    case DW_OP_or:
        return push(operands, left | right);
    case DW_OP_xor:
        return push(operands, left ^ right);
    case DW_OP_shl:
        return push(operands, right < 64 ? left << right : 0);
    case DW_OP_shr:
        return push(operands, right < 64 ? left >> right : 0);
    case DW_OP_eq:
        return push(operands, left == right);
    case DW_OP_ne:
        return push(operands, left != right);
    case DW_OP_lt:
        return push(operands, (int64_t)left < (int64_t)right);
    case DW_OP_le:
        return push(operands, (int64_t)left <= (int64_t)right);
    case DW_OP_gt:
        return push(operands, (int64_t)left > (int64_t)right);
    case DW_OP_ge:
        return push(operands, (int64_t)left >= (int64_t)right);
    default:
        return false;
    }
}

static bool apply(struct operands *operands, struct unwind_frame *frame,
                  const struct operation *operation)
{
    const uint8_t code = operation->code;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return push(operands, (uint64_t)code - DW_OP_lit0);
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return push(operands, operation->first);
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return push_register(operands, frame, (uint64_t)code - DW_OP_breg0, operation->first);

    uint64_t top;
    switch (code) {
    case DW_OP_nop:
        return true;
    case DW_OP_bregx:
        return push_register(operands, frame, operation->first, operation->second);
    case DW_OP_call_frame_cfa:
        return push(operands, frame->cfa);
    case DW_OP_dup:
        return push_copy(operands, 0);
    case DW_OP_over:
        return push_copy(operands, 1);
    case DW_OP_pick:
        return push_copy(operands, operation->first);
    case DW_OP_drop:
        return pop(operands, &top);
    case DW_OP_deref:
        return pop(operands, &top) && frame_read(frame, top, &top) && push(operands, top);
    case DW_OP_plus_uconst:
        return pop(operands, &top) && push(operands, top + operation->first);
    case DW_OP_neg:
        return pop(operands, &top) && push(operands, -top);
    case DW_OP_not:
        return pop(operands, &top) && push(operands, ~top);
    default:
        return apply_binary(operands, code);
    }
}

bool frame_evaluate(struct unwind_frame *frame, const struct operation *operations, size_t count,
                    uint64_t *value)
{
    struct operands operands = {0};
    for (size_t i = 0; i < count; i++)
        if (!apply(&operands, frame, &operations[i]))
            return false;
    return pop(&operands, value);
}

#else

bool frame_evaluate(struct unwind_frame *frame, const struct operation *operations, size_t count,
                    uint64_t *value)
{
    (void)frame, (void)operations, (void)count;
    *value = 0;
    return false;
}

#endif
