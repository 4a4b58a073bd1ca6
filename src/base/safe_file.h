/* Writing a file whole or not at all: under a temporary name that takes its place at the end. */
#ifndef BASE_SAFE_FILE_H
#define BASE_SAFE_FILE_H

#include "base/error.h"
#include "base/output.h"

struct safe_file {
    struct output output;
    const char *name;
    char *target; /* NULL for standard output, a pipe or a device, which are written directly */
};

/* `path` may be "-". One file can be open at a time. */
bool safe_file_open(struct safe_file *file, const char *path, struct error *error);

/* Puts the file in place, unless `error` is set or writing has failed. */
bool safe_file_close(struct safe_file *file, struct error *error);

/* Removes the temporary file, if there is one. Safe in a signal handler. */
void safe_file_abandon(void);

#endif
