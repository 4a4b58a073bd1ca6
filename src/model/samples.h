/* The samples that a profile was added up from, as columns.
 *
 *     sample    0      1      2      3
 *     time      0      1000   1000   2000     nanoseconds
 *     stack     3      3      5      1        see stacks.h
 *     labels    1      1      2      1        see labels.h
 *     cycles    910    870    1020   990
 *     samples   1      1      1      1        all alike, so this column takes no memory
 *
 * A sample of one metric takes at most 24 bytes. Readers add them through builder.h. */
#ifndef MODEL_SAMPLES_H
#define MODEL_SAMPLES_H

#include "base/arithmetic.h"
#include "model/labels.h"
#include "model/stacks.h"

/* The time of a sample in a format that has none. */
#define NO_TIME INT64_MIN

/* Nanoseconds, from `start` up to but not including `end`. */
struct time_range {
    int64_t start, end;
};

static inline bool time_range_is_empty(struct time_range range)
{
    return range.start >= range.end;
}

static inline struct time_range time_range_overlap(struct time_range a, struct time_range b)
{
    return (struct time_range){MAX(a.start, b.start), MIN(a.end, b.end)};
}

static inline int64_t time_range_length(struct time_range range)
{
    return saturating_add(range.end, -range.start);
}

static inline bool time_ranges_equal(struct time_range a, struct time_range b)
{
    return a.start == b.start && a.end == b.end;
}

/* The latest multiple of `step` that is not after `time`. */
static inline int64_t time_round_down(int64_t time, int64_t step)
{
    const int64_t excess = time % step;
    return saturating_add(time, excess < 0 ? -(excess + step) : -excess);
}

struct sample {
    int64_t time;
    stack_id stack;
    label_set labels;
};

/* Numbers by sample. There is no array until two of them differ. */
struct sample_column {
    int64_t *at;
    int64_t uniform;
};

/* Zeroed, there are none. */
struct samples {
    size_t count, capacity;
    struct sample_column time;
    stack_id *stack;
    label_set *labels; /* NULL while no sample has a label */
    struct sample_column value[METRIC_LIMIT];
    int64_t earliest, latest; /* `earliest` is NO_TIME if any sample has no time */
    bool out_of_order;

    /* In a trace a sample is no instant: it lasts as long as its value in one metric says. */
    bool have_durations;
    metric_id duration_metric;
    double nanoseconds_per_value;
    int64_t longest; /* of the durations */
};

static inline int64_t column_at(const struct sample_column *column, size_t sample)
{
    return column->at ? column->at[sample] : column->uniform;
}

static inline bool samples_have_times(const struct samples *samples)
{
    return samples->count > 0 && samples->earliest != NO_TIME;
}

static inline label_set samples_labels(const struct samples *samples, size_t sample)
{
    return samples->labels ? samples->labels[sample] : NO_LABELS;
}

/* When a sample ends; for one that is an instant, that is its time. */
int64_t samples_end(const struct samples *samples, size_t sample);

/* Makes room for `capacity` samples at once, which spares the copying as the columns grow. */
void samples_expect(struct samples *samples, size_t capacity);

/* `values` has `metric_count` numbers. Earlier samples have 0 in any metric that is new. */
void samples_add(struct samples *samples, struct sample sample, const int64_t *values,
                 metric_id metric_count);

/* Says that each sample lasts for its value in `metric`, which must be one of time. */
void samples_set_durations(struct samples *samples, metric_id id, const struct metric *metric);

/* Moves all the samples in time, so that the earliest is at 0. */
void samples_start_at_zero(struct samples *samples);

void samples_scale(struct samples *samples, metric_id metric, int64_t factor);
void samples_remove_metric(struct samples *samples, metric_id metric);

/* Puts samples that have times in order; those of one time keep theirs. Loading leaves this until
 * something asks for them, which most runs never do. */
void samples_sort(struct samples *samples);

/* In sorted samples, the first at or after `time`. */
size_t samples_find(const struct samples *samples, int64_t time);

void samples_free(struct samples *samples);

#endif
