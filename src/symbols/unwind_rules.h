/* A binary's call frame information: how to get from the registers at an address to the caller's.
 * libdw takes microseconds to work out one rule, so each is kept in a form that takes nanoseconds.
 * Registers are numbered as in DWARF. */
#ifndef SYMBOLS_UNWIND_RULES_H
#define SYMBOLS_UNWIND_RULES_H

#include "symbols/elf_file.h"

/* The general registers of AArch64, and its program counter. x86-64 has fewer. */
enum { REGISTER_COUNT = 33 };

/* One step of a DWARF expression. */
struct operation {
    uint8_t code;
    uint64_t first, second;
};

/* The CFA, or canonical frame address, is what the stack pointer was before the call. */
enum recovery_kind {
    RECOVER_SAVED,       /* it is in memory, `offset` from the CFA */
    RECOVER_REGISTER,    /* it is `offset` more than the register `base` */
    RECOVER_SAVED_THERE, /* it is in memory, where the expression says */
    RECOVER_COMPUTED     /* it is the value of the expression */
};

/* How to find one value. */
struct recovery {
    uint8_t kind, target, base;
    uint8_t operation_count;
    uint32_t first_operation;
    uint64_t offset; /* wraps around where it is negative */
};

struct unwind_rule {
    struct recovery cfa;
    uint32_t first_recovery; /* of the registers that the function has changed */
    uint8_t recovery_count;
    uint8_t return_register;
    bool reads_registers;      /* some recovery needs more than the CFA */
    bool moves_return_address; /* it is not still in the register where the call left it */
    bool is_outermost;         /* the function has no caller */
    bool is_signal_frame;      /* the caller was interrupted, and made no call */
};

/* A zeroed one is empty. */
struct unwind_rules {
    struct map by_address;
    VEC(struct unwind_rule) rules;
    VEC(struct recovery) recoveries;
    VEC(struct operation) operations;
    struct Dwarf_CFI_s *eh_frame;
    bool has_sought_eh_frame;
};

/* NULL if the binary has no rule there. It lasts until the next is asked for. */
const struct unwind_rule *unwind_rule_at(struct binary *binary, uint64_t address);
void unwind_rules_free(struct unwind_rules *rules);

#endif
