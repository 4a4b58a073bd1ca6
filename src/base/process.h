/* Running other programs. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* In place of a descriptor: /dev/null. */
enum { NO_STREAM = -1 };

struct process_setup {
    const char *const *arguments; /* the program, found on the PATH, comes first and NULL last */
    int input, output, messages;  /* the descriptors that become its standard streams */
};

/* The program starts with no signal blocked or ignored. Returns 0 or an errno value. */
int process_start(const struct process_setup *setup, pid_t *process);

/* Waits for the end, and returns whether the exit status was 0. */
bool process_succeeds(pid_t process);

#endif
