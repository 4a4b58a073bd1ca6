/* Whether a comparison shows a regression that should fail a build. */
#ifndef QUERY_COMPARE_GATE_H
#define QUERY_COMPARE_GATE_H

#include "base/error.h"
#include "units/change.h"

enum gate_outcome {
    GATE_NO_GROWTH,
    GATE_WITHIN_LIMIT,
    GATE_WITHIN_NOISE, /* over the limit, but chance could explain it */
    GATE_REGRESSION
};

struct verdict {
    enum gate_outcome outcome;
    const struct metric *metric; /* the comparison's own */
    struct change total;
    double limit; /* in percent of the baseline */
};

/* Judges the total of `shown`; `whole` has the totals before the filters. It fails where the
 * comparison could not show a regression, so that passing would mean nothing. */
bool gate_judge(const struct profile *shown, const struct profile *whole, metric_id metric,
                double limit, struct verdict *verdict, struct error *error);

/* One sentence, without its full stop and not escaped. */
void verdict_add(struct buffer *out, const struct verdict *verdict);

#endif
