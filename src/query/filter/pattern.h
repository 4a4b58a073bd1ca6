/* A smart-case PCRE2 regex on a function's full name, or after "cc:" a -fprof-callers filter. */
#ifndef QUERY_FILTER_PATTERN_H
#define QUERY_FILTER_PATTERN_H

#include "base/error.h"
#include "model/functions.h"

struct pattern;

/* NULL on failure; `error_at`, if given, then gets the byte offset of the fault. */
struct pattern *pattern_compile(const char *source, struct error *error, size_t *error_at);
void pattern_free(struct pattern *pattern);

/* Clears the flag of each function that does not match. False on a match error or a cancel. */
bool pattern_select(struct pattern *pattern, struct functions *functions, bool *flags,
                    struct error *error);

/* Looks for a regex in any text. 1 sets `found`, 0 is no match and -1 an error. */
int pattern_find(struct pattern *pattern, struct text subject, struct text *found,
                 struct error *error);

/* Writes a regex that matches `name` and nothing else. */
void pattern_add_exact(struct buffer *out, struct text name);

#endif
