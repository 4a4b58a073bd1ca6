/* The template arguments and the parameters in a native function's name. */
#ifndef NAMES_ARGUMENTS_H
#define NAMES_ARGUMENTS_H

#include "base/text.h"

/* Finds what stands between the next pair of outermost brackets, from an offset on. False if there
 * is none, or it does not close. */
bool name_find_arguments(struct text name, size_t from, struct text *arguments);

#endif
