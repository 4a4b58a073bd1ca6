/* Two profiles made one: added up, or set side by side. metric_pairing.h says which of their
 * metrics go together. */
#ifndef QUERY_COMPARE_COMBINE_H
#define QUERY_COMPARE_COMBINE_H

#include "base/error.h"
#include "model/profile.h"

/* The sum has the metrics that both profiles have. */
struct profile *profiles_add(const struct profile *first, const struct profile *second,
                             struct error *error);

/* Sets equal functions and stacks side by side, in the metrics that both sides have. Profiles of
 * two runs go through pairing_apply() first. */
struct profile *profiles_compare(const struct profile *after, const struct profile *before,
                                 struct error *error);

/* pairing_apply() and then profiles_compare(), in one step. */
struct profile *profiles_compare_runs(struct profile *after, struct profile *before,
                                      struct error *error);

/* The metrics that profiles_compare() would give, as a profile that has only the two totals. */
struct profile *profiles_compare_totals(const struct profile *after, const struct profile *before,
                                        struct error *error);

#endif
