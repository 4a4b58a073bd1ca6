/* Which functions the user means by --function. */
#ifndef SESSION_FUNCTION_CHOICE_H
#define SESSION_FUNCTION_CHOICE_H

#include "session/analysis.h"

/* Appends what a selector selects. Failing that, `name` may be the end of one full name without its
 * arguments, as summary is of Report.summary, and parse of shop::parse(int). */
bool function_choose(const struct analysis *analysis, const char *name, id_vec *out,
                     struct error *error);

#endif
