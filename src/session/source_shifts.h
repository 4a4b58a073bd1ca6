/* Where the lines of a baseline are in today's source. An edit moves all the lines below it, and a
 * build in another folder changes every path. The functions that both profiles have say by how
 * much; within a function, lines are taken to have kept their distance from its start. */
#ifndef SESSION_SOURCE_SHIFTS_H
#define SESSION_SOURCE_SHIFTS_H

#include "model/stacks.h"
#include "session/session.h"

struct function_shift {
    const char *old_file;
    uint32_t old_line, new_line; /* both 0 where the profiles do not give them */
};

struct source_shifts {
    const char *file;
    VEC(struct function_shift) functions; /* to be freed */
};

/* For one file of the session's document, as functions_keep() has it. */
struct source_shifts source_shifts_find(struct session *session, const char *file);

/* The line that a frame of the baseline is on now; 0 or less if it is not in this file. */
int64_t source_shifts_follow(const struct source_shifts *shifts, const struct frame *frame);

#endif
