/* Which metrics of two profiles measure the same thing, and the unit that holds both exactly.
 *
 * Metrics pair by name. Two perf events also pair if their names differ only in how they were
 * sampled, as cpu-clock and cpu-clock:ppp do, or in their scope, as cpu-clock and cpu-clock:u do.
 * A metric that only one profile has is left out, since its total would not cover the other. */
#ifndef QUERY_COMPARE_METRIC_PAIRING_H
#define QUERY_COMPARE_METRIC_PAIRING_H

#include "base/error.h"
#include "document/document.h"
#include "model/lineage.h"

struct metric_pairing {
    struct metrics metrics; /* of the result, named and ordered as in the first profile */
    struct metric_conversion sides[2];
};

/* One column for each pair. It fails unless the default metric of each profile has a partner. */
bool metrics_pair_for_sum(struct metric_pairing *pairing, const struct metrics *first,
                          const struct metrics *second, struct error *error);

/* Two columns for each pair: all of `after`, and then all of `before`. It fails if none pair. */
bool metrics_pair_for_comparison(struct metric_pairing *pairing, const struct metrics *after,
                                 const struct metrics *before, struct error *error);

/* How the metrics of one run enter those of a sum or a comparison that it is part of. */
struct metric_conversion metrics_convert(const struct metrics *own, const struct metrics *common);

/* Each warns of paired events whose scopes differ. A sum also names what it leaves out. */
void metrics_warn_of_sum(const struct metrics *first, const struct metrics *second,
                         struct warnings *warnings);
void metrics_warn_of_comparison(const struct metrics *after, const struct metrics *before,
                                struct warnings *warnings);

#endif
