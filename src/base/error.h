/* Why an operation failed. Only the first cause is kept; a zeroed error holds none. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

struct error {
    char *message; /* may quote a profile, so it is escaped where it is shown */
};

/* Returns false, so that a caller can write `return fail(error, ...)`. */
bool fail(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_clear(struct error *error);

#endif
