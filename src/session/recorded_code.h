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

/* The binary at a frame's path; or NULL, with the reason. */
struct binary *recorded_code_open(struct recorded_code *code, const char *path,
                                  struct error *error);
void recorded_code_close(struct recorded_code *code);

enum build_match {
    BUILD_FITS,
    BUILD_IS_NEWER, /* than the profile, and has no lines by which to tell more */
    BUILD_DIFFERS
};

/* Whether the binary at `path`, which has been opened, is the one that was profiled. Not every
 * format records build ids. But `rows` say which line each of some addresses is on, and after a
 * rebuild that is seldom still true. */
enum build_match recorded_code_match(struct recorded_code *code, const char *path,
                                     const line_total_vec *rows);

#endif
