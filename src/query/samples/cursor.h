/* Walks the samples that a profile is the sum of, after its selection and all its filters.
 *
 *     struct sample_cursor cursor;
 *     cursor_start(&cursor, profile, metric, NULL);
 *     while (cursor_next(&cursor))
 *         self[cursor.node + 1] += cursor_value(&cursor, metric); */
#ifndef QUERY_SAMPLES_CURSOR_H
#define QUERY_SAMPLES_CURSOR_H

#include "base/arithmetic.h"
#include "base/progress.h"
#include "model/lineage.h"

#define ALL_TIME ((struct time_range){-INT64_MAX, INT64_MAX})

/* The samples that reach into a range from before it. Without this list, each of many ranges would
 * look back as far as the longest sample lasts. */
struct lasting_samples {
    uint32_t at[128];
    uint32_t count, walked;
    size_t seen_until; /* no earlier sample can reach into a later range, unless it is listed */
    bool has_rest;     /* the range's other samples are still to be walked */
};

struct sample_cursor {
    const struct recorded *recorded; /* NULL if the profile has no samples */
    struct lineage lineage;

    /* The current sample. One that lasts through several ranges comes once for each. */
    size_t index;
    stack_id stack;
    label_set labels;
    node_id loaded_node; /* in the lineage's ancestor */
    node_id node;        /* in the profile; it may be TREE_ROOT */

    struct time_range window;
    struct time_range range; /* the part of the window whose samples are being walked */
    bool is_by_time;
    bool is_unsorted; /* so every sample is tested against the range */
    size_t next_range;
    size_t next, limit;
    struct lasting_samples lasting;
};

/* Walks the samples of the side that `column` is of. With a window, which may be ALL_TIME, it has
 * only those inside it, in order of time. False, with nothing to walk, if there are no samples, or
 * if there is a window and they have no times. */
bool cursor_start(struct sample_cursor *cursor, const struct profile *profile, metric_id column,
                  const struct time_range *window);

/* The same for a selection from a profile as it was loaded. The selection is borrowed. */
bool cursor_start_selected(struct sample_cursor *cursor, const struct profile *loaded,
                           const struct selection *selection);

/* The part of a sample's value that lies before `time`. A duration accrues evenly. */
int64_t sample_accrued_by(const struct samples *samples, size_t sample, metric_id metric,
                          int64_t time);

bool cursor_next_range(struct sample_cursor *cursor);
int64_t cursor_clipped_value(const struct sample_cursor *cursor, metric_id loaded_metric);

/* When the sample is, cut to the range. For an instant the end is the start. */
static inline struct time_range cursor_time(const struct sample_cursor *cursor)
{
    const struct samples *samples = &cursor->recorded->samples;
    const int64_t time = column_at(&samples->time, cursor->index);
    if (!samples->have_durations)
        return (struct time_range){time, time};

    const struct time_range whole = {time, samples_end(samples, cursor->index)};
    return cursor->is_by_time ? time_range_overlap(whole, cursor->range) : whole;
}

/* Samples that last are looked at from well before the range, in case they reach into it. */
static inline bool cursor_is_outside_range(const struct sample_cursor *cursor)
{
    const struct samples *samples = &cursor->recorded->samples;
    if (!cursor->is_by_time || !(samples->have_durations || cursor->is_unsorted))
        return false;

    const int64_t start = column_at(&samples->time, cursor->index);
    if (start >= cursor->range.start)
        return start >= cursor->range.end;
    return !samples->have_durations || samples_end(samples, cursor->index) <= cursor->range.start;
}

/* False at the end. It polls, so a cancel can end a long walk early. */
static inline bool cursor_next(struct sample_cursor *cursor)
{
    const bool *chosen = cursor->lineage.selection.label_sets.at;
    while (cursor->next < cursor->limit || cursor_next_range(cursor)) {
        const struct samples *samples = &cursor->recorded->samples;
        cursor->index = cursor->next++;
        if (!progress_step(cursor->index, samples->count))
            return false;

        cursor->labels = samples_labels(samples, cursor->index);
        if ((chosen && !chosen[cursor->labels]) || cursor_is_outside_range(cursor))
            continue;

        cursor->stack = samples->stack[cursor->index];
        cursor->loaded_node = stack_node(&cursor->recorded->stacks, cursor->stack);
        const node_fate fate = lineage_fate(&cursor->lineage, cursor->loaded_node);
        cursor->node = fate_node(fate);
        if (fate & FATE_KEEPS_COST)
            return true;
    }
    return false;
}

/* Passes over so many samples, whether or not they count. */
static inline void cursor_skip(struct sample_cursor *cursor, size_t count)
{
    cursor->next = MIN(cursor->next + count, cursor->limit);
}

/* In any column of the profile that is of the same side. It takes no account of means or scaling:
 * the sum of the values goes through profile_weigh(), and so is rounded only once. */
static inline int64_t cursor_value(const struct sample_cursor *cursor, metric_id column)
{
    const struct samples *samples = &cursor->recorded->samples;
    const metric_id metric = cursor->lineage.ancestor_metric[column];
    const int64_t value = samples->have_durations && cursor->is_by_time
                              ? cursor_clipped_value(cursor, metric)
                              : column_at(&samples->value[metric], cursor->index);
    return saturating_multiply(value, cursor->lineage.factor[column]);
}

#endif
