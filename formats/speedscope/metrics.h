/* Which metric each of a speedscope file's profiles belongs to. The format does not say whether
 * they are threads or metrics: those that measure one thing in one unit are taken for threads. */
#ifndef FORMATS_SPEEDSCOPE_METRICS_H
#define FORMATS_SPEEDSCOPE_METRICS_H

#include "formats/speedscope/contents.h"

/* How the file's numbers become a metric's values: times 10^shift, divided by `divisor`. */
struct number_scale {
    int shift;
    int64_t divisor;
};

struct profile_role {
    metric_id metric;
    struct text thread; /* its name, less any words about the metric */
};

struct metric_plan {
    struct metrics metrics;
    struct number_scale scales[METRIC_LIMIT];
    VEC(struct profile_role) roles; /* by profile */
};

/* False, with the error set, if there are too many metrics. Either way `roles` is to be freed. */
bool metric_plan_make(struct metric_plan *plan, const struct contents *contents, struct load *load);

/* False if the value does not fit. */
bool number_scale_apply(struct number_scale scale, struct decimal number, int64_t *value);

#endif
