/* Filters that hide or drop functions of a tree, gathered so that one pass applies them all.
 *
 * A function that has gone matches no later filter, so each function is hidden, dropped or left,
 * and the order no longer matters. */
#ifndef QUERY_FILTER_REMOVAL_H
#define QUERY_FILTER_REMOVAL_H

#include "query/filter/filter.h"

/* No function may be added to the table while it lasts. */
struct removal {
    const struct profile *profile; /* before any of the filters */
    bool *hidden, *dropped;        /* by function */
    bool *left; /* by function: whether the filters so far leave it; NULL until that is needed */
    bool is_empty;
};

/* Whether a filter can be part of a removal from this profile. */
bool removal_takes(const struct profile *profile, const struct filter *filter);

struct removal removal_start(const struct profile *profile);
void removal_free(struct removal *removal);

/* Appends the functions that the next filter selects. `origins` is as in struct filtering. */
bool removal_match(struct removal *removal, const struct filter *filter,
                   const struct renaming *origins, id_vec *matches, struct error *error);
void removal_add(struct removal *removal, const struct filter *filter, const id_vec *matches);

/* To the profile that it was started with, or to one of the runs which that is the sum of. */
struct profile *removal_apply(const struct removal *removal, struct profile *profile,
                              struct error *error);

#endif
