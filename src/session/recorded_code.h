/* The programs and libraries that a profile's addresses are in, each opened once. */
#ifndef SESSION_RECORDED_CODE_H
#define SESSION_RECORDED_CODE_H

#include "query/lines/lines.h"
#include "session/session.h"
#include "symbols/binary.h"

struct recorded_binary {
    const char *path; /* as a frame has it */
    struct binary *binary;
};

/* Starts with `session` set and the rest zero. */
struct recorded_code {
    struct session *session;
    VEC(struct recorded_binary) opened;
};

/* The binary that holds a row of a tally by function and address. NULL, with the reason, if it is
 * missing or is plainly not the build that was profiled. */
struct binary *recorded_code_open(struct recorded_code *code, const struct line_total *row,
                                  struct error *error);
void recorded_code_close(struct recorded_code *code);

#endif
