/* Writing a file whole or not at all: under a temporary name that takes its place at the end. */
#ifndef BASE_SAFE_FILE_H
#define BASE_SAFE_FILE_H

#include "base/error.h"
#include "base/output.h"

enum destination {
    DESTINATION_NEW,
    DESTINATION_EXISTING, /* writing to it would destroy what it holds */
    DESTINATION_STREAM    /* "-", /dev/stderr, /dev/fd/N, a pipe or a terminal */
};

/* What is at `path` now. This is for choosing a question or a message: the answer may be out of
 * date at once, so safe_file_close() does not rely on it. */
enum destination destination_of(const char *path);

struct safe_file {
    struct output output;
    const char *name;
    char *
        target; /* the name with its links followed; NULL for a stream, which is written directly */
    bool may_replace;
};

/* One file can be open at a time. A symbolic link stays, and the file that it names is written. */
bool safe_file_open(struct safe_file *file, const char *path, bool may_replace,
                    struct error *error);

/* Puts the file in place, unless `error` is set or writing has failed. Without `may_replace`, it
 * fails if the name is taken, even by a file that appeared during the writing. */
bool safe_file_close(struct safe_file *file, struct error *error);

/* Removes the temporary file, if there is one. Safe in a signal handler. */
void safe_file_abandon(void);

#endif
