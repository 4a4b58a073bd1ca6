/* What a profile measures. Every value is a 64-bit integer. */
#ifndef MODEL_METRIC_H
#define MODEL_METRIC_H

#include "base/arithmetic.h"
#include "base/map.h"
#include "base/text.h"

typedef uint32_t metric_id;

/* A file may bring METRIC_LIMIT metrics; a comparison holds each of them twice. */
enum { METRIC_LIMIT = 32, COLUMN_LIMIT = 2 * METRIC_LIMIT };

enum metric_kind {
    METRIC_COST, /* adds up the tree */
    METRIC_COUNT /* entries or calls: belongs to its function alone */
};

enum accuracy {
    ACCURACY_EXACT,
    ACCURACY_TOTALS_ESTIMATED, /* self costs are exact */
    ACCURACY_ESTIMATED
};

/* The strings are literals or come from functions_keep(). */
struct metric {
    const char *name;
    const char *unit; /* "ticks", "nanoseconds", "bytes", "samples", "count"... */
    enum metric_kind kind;
    enum accuracy accuracy;
    int64_t nanoseconds; /* the length of one unit of time; 0 for anything else */
    unsigned decimals;   /* a stored value counts units of 10^-decimals */
    int64_t per_sample;  /* the stored value that one random sample stands for; 0 if not sampled */
    unsigned guard_digits; /* the last so many decimals of a mean; see metric_round() */
};

/* The means of a comparison are rounded node by node, and a sum of nodes gathers their errors in
 * its guard digits. This rounds those away, so that figures that are equal come out equal. */
static inline int64_t metric_round(const struct metric *metric, int64_t value)
{
    if (metric->guard_digits == 0)
        return value;

    const int64_t step = (int64_t)power_of_ten(metric->guard_digits);
    return saturating_add(value, value < 0 ? -step / 2 : step / 2) / step * step;
}

/* What a file says lay between two samples, such as 10,000,000 "nanoseconds" of "cpu". */
struct sampling_period {
    const char *type, *unit; /* NULL if it does not say */
    int64_t length;
};

struct metrics {
    struct metric at[COLUMN_LIMIT];
    metric_id count;
    metric_id preferred;  /* the one to show first */
    const char *estimate; /* why some are not exact, as a sentence for the user */
    struct sampling_period period;
};

static inline bool metric_is_time(const struct metric *metric)
{
    return metric->nanoseconds != 0;
}

static inline bool metric_is_bytes(const struct metric *metric)
{
    return strcmp(metric->unit, "bytes") == 0;
}

static inline bool metric_is_count(const struct metric *metric)
{
    return metric->kind == METRIC_COUNT;
}

/* NO_ID if there is no such metric. */
metric_id metrics_find(const struct metrics *metrics, struct text name);
/* The metric that counts entries or calls, or NO_ID. */
metric_id metrics_find_count(const struct metrics *metrics);

/* Marks every cost as at best `accuracy`. The first reason given is kept. */
void metrics_mark_estimated(struct metrics *metrics, enum accuracy accuracy, const char *reason);

/* Marks counts too, and replaces any earlier reason. */
void metrics_mark_all_estimated(struct metrics *metrics, const char *reason);

/* The length of "seconds", "milliseconds" and so on; 0 for any other unit. */
int64_t unit_nanoseconds(struct text unit);

#endif
