/* Machine code as text, through Capstone. x86 is in AT&T syntax, as perf and objdump print it. */
#ifndef SYMBOLS_DISASSEMBLE_H
#define SYMBOLS_DISASSEMBLE_H

#include "base/error.h"
#include "symbols/binary.h"

struct instruction {
    uint64_t address;
    uint32_t size;
    const char *text; /* a call or a jump to another function ends in "<its name>" */
};

typedef VEC(struct instruction) instruction_vec;

/* Appends a symbol's instructions, which leave no gap. Their texts go in `strings`. */
bool disassemble(struct binary *binary, const struct symbol *symbol, instruction_vec *instructions,
                 struct arena *strings, struct error *error);

#endif
