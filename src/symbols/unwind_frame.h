/* One frame of a stack that is being unwound, and the values that can be worked out in it. */
#ifndef SYMBOLS_UNWIND_FRAME_H
#define SYMBOLS_UNWIND_FRAME_H

#include "symbols/unwind_rules.h"

struct unwind_frame {
    uint64_t registers[REGISTER_COUNT];
    uint64_t known; /* a bit for each register */
    uint64_t cfa;

    struct text stack;
    uint64_t stack_start; /* the address that the copy was made from */
    bool has_overrun;     /* something was sought above the end of the copy */
};

static inline bool frame_register(const struct unwind_frame *frame, uint64_t number,
                                  uint64_t *value)
{
    if (number >= REGISTER_COUNT || !(frame->known >> number & 1))
        return false;
    *value = frame->registers[number];
    return true;
}

static inline void frame_set_register(struct unwind_frame *frame, unsigned number, uint64_t value)
{
    frame->registers[number] = value;
    frame->known |= UINT64_C(1) << number;
}

static inline void frame_forget_register(struct unwind_frame *frame, unsigned number)
{
    frame->known &= ~(UINT64_C(1) << number);
}

static inline uint64_t little_endian_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline bool frame_read(struct unwind_frame *frame, uint64_t address, uint64_t *value)
{
    if (address < frame->stack_start)
        return false;

    const uint64_t offset = address - frame->stack_start;
    if (offset > frame->stack.length || frame->stack.length - offset < sizeof *value) {
        frame->has_overrun = true;
        return false;
    }
    *value = little_endian_word(frame->stack.at + offset);
    return true;
}

/* Evaluates a DWARF expression. Those with branches are not supported; no compiler writes them
 * into call frame information. */
bool frame_evaluate(struct unwind_frame *frame, const struct operation *operations, size_t count,
                    uint64_t *value);

#endif
