/* Finds the callers in a copy of a thread's registers and stack, by each binary's .eh_frame or
 * .debug_frame. Code that has neither, such as a JIT's, is crossed by its frame pointer. */
#ifndef SYMBOLS_UNWIND_H
#define SYMBOLS_UNWIND_H

#include "symbols/binary.h"

enum processor { PROCESSOR_X86_64, PROCESSOR_AARCH64 };

/* As perf_event_open() samples a thread. Both runs of bytes are little-endian and may be unaligned.
 */
struct thread_state {
    enum processor processor;
    uint64_t register_mask; /* the event's sample_regs_user */
    struct text registers;  /* 8 bytes for each bit of the mask */
    struct text stack;      /* from the stack pointer up; only the part that was filled */
};

struct code_place {
    struct binary *binary; /* NULL for code that is in no file */
    uint64_t address;      /* the binary's own */
};

/* Called once for each frame, innermost first, with an address in the process. For a caller that is
 * the return address less one, which lies in the call. Fills in `place`, which comes zeroed.
 * Returns false if no code is mapped there: the address is then no frame, and the stack ends. */
typedef bool frame_visitor(void *context, uint64_t address, struct code_place *place);

enum unwind_end {
    UNWIND_COMPLETE,      /* it reached the function that started the thread */
    UNWIND_STACK_RAN_OUT, /* the next caller lies beyond the part of the stack that was copied */
    UNWIND_NO_RULE /* the last frame's binary is missing, or does not say where its caller is */
};

enum unwind_end unwind(const struct thread_state *state, frame_visitor *visit, void *context);

#endif
