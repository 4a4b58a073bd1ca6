/* Which functions --group merges, and what the merged row is called. */
#ifndef QUERY_FILTER_GROUPS_H
#define QUERY_FILTER_GROUPS_H

#include "model/profile.h"

enum grouping {
    GROUPING_MODULE,
    GROUPING_FILE,
    GROUPING_CALLEE,
    GROUPING_ORIGIN,
    GROUPING_PACKAGE,
    GROUPING_COUNT
};

extern const char *const grouping_names[GROUPING_COUNT];

/* GROUPING_COUNT for any other name. */
enum grouping grouping_named(const char *name);

/* Whether any function of the profile has a module, a file, a callee, a generated name or a package
 * to go by. */
bool grouping_is_informative(const struct profile *profile, enum grouping grouping);

/* One bit for each grouping. */
typedef unsigned grouping_set;

static inline grouping_set grouping_alone(enum grouping grouping)
{
    return 1U << grouping;
}

/* The first of `wanted` that is informative, or GROUPING_COUNT. */
enum grouping grouping_first_informative(const struct profile *profile, grouping_set wanted);

/* For each function of the profile, the one that stands for its group; to be freed. Origins are a
 * renaming instead (renaming.h). */
function_id *groups_assign(const struct profile *profile, enum grouping grouping);

#endif
