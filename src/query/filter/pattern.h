/* What a user types to choose functions or other names:
 *
 *     ins.*t, $wgo     a smart-case regex, which also matches a name that holds it as plain text
 *     fn:go @ a.c:3    a selector (selector.h)
 *     cc:Table.go*     a filter in the grammar of GHC's -fprof-callers */
#ifndef QUERY_FILTER_PATTERN_H
#define QUERY_FILTER_PATTERN_H

#include "base/error.h"
#include "model/functions.h"

#define SELECTOR_PREFIX "fn:"

struct pattern;

/* NULL on failure; `error_at`, if given, then gets the byte offset of the fault. A regex that is
 * not valid is no failure, as it can still match as plain text. */
struct pattern *pattern_compile(const char *typed, struct error *error, size_t *error_at);
void pattern_free(struct pattern *pattern);

/* For a pattern that has matched nothing: fails, in the same way, if its regex is not valid. */
bool pattern_check_regex(const struct pattern *pattern, struct error *error, size_t *error_at);

/* Clears the flag of each function that does not match. False on a match error or a cancel. */
bool pattern_select(struct pattern *pattern, struct functions *functions, bool *flags,
                    struct error *error);

/* Looks for it in any text. 1 sets `found`, 0 is no match and -1 an error. */
int pattern_find(struct pattern *pattern, struct text subject, struct text *found,
                 struct error *error);

#endif
