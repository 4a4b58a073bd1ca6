/* Turns an address in a binary into the functions that run there, each with its line:
 *
 *     app+0x11a8   main       main.c:7
 *                  parse      parse.h:40       inlined
 *                  std::max   algorithm.h:12   inlined
 *
 * Every reader that is given bare addresses names them here, so their profiles can be compared. */
#ifndef FORMATS_NATIVE_CODE_NAMER_H
#define FORMATS_NATIVE_CODE_NAMER_H

#include "model/functions.h"
#include "model/stacks.h"
#include "symbols/binary.h"

/* One level of a stack. */
struct named_level {
    function_id function;
    struct frame frame;
};

typedef VEC(struct named_level) named_level_vec;

/* A binary as a profile knows it. */
struct code_owner {
    struct binary *binary;
    struct text module;
    const char *path; /* from functions_keep(); NULL if there is no file to disassemble */
    bool is_jit;
};

/* Zeroed but for `functions`, it is ready. The binaries must stay open while it is in use. */
struct code_namer {
    struct functions *functions;

    /* The last answer, as addresses mostly come in order. */
    const struct symbol *symbol;
    function_id function;
    const char *file, *kept_file;

    source_frames frames;
    struct buffer location;
};

/* Adds at least one level, the outermost first, and returns that one's symbol. Where there is none,
 * its function is NO_ID, for the caller to fill in. */
const struct symbol *code_namer_add(struct code_namer *namer, const struct code_owner *owner,
                                    uint64_t address, named_level_vec *levels);

void code_namer_free(struct code_namer *namer);

#endif
