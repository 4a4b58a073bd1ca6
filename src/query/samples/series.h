/* Some of a profile's samples in order of time, with running sums, so that the cost of any stretch
 * takes two searches however many samples it holds. With blocks of two:
 *
 *     sample    4    7    8    11   12      in struct samples
 *     value     10   30   10   20   10
 *     before    0         40        70      the sum of all earlier blocks */
#ifndef QUERY_SAMPLES_SERIES_H
#define QUERY_SAMPLES_SERIES_H

#include "query/samples/cursor.h"

enum { SERIES_BLOCK = 16 };

/* For samples that last: it lets a search pass over the blocks that have ended. */
struct block_end {
    int64_t latest;
    uint32_t outlasted_by; /* the nearest earlier block that ends later, or NO_ID */
};

/* Zeroed, it is empty. It borrows the samples. */
struct series {
    const struct samples *samples;
    metric_id metric; /* of the samples */
    int64_t factor;   /* the profile's units in one of theirs */

    id_vec members;
    VEC(int64_t) before;
    VEC(struct block_end) ends;
    int64_t total;
};

void series_start_block(struct series *series, const struct sample_cursor *cursor,
                        metric_id column);

/* Adds the sample of a cursor that walks ALL_TIME. */
static inline void series_add(struct series *series, const struct sample_cursor *cursor,
                              metric_id column, int64_t value)
{
    if (series->members.count % SERIES_BLOCK == 0)
        series_start_block(series, cursor, column);
    vec_push(&series->members, (uint32_t)cursor->index);
    series->total = saturating_add(series->total, value);
}

/* After the last sample. */
void series_finish(struct series *series);
void series_free(struct series *series);

static inline int64_t series_time(const struct series *series, size_t member)
{
    return column_at(&series->samples->time, series->members.at[member]);
}

/* The first member that starts at or after `time`. */
size_t series_find(const struct series *series, int64_t time);
/* The same, if that is known to be from `low` to `high`. */
size_t series_find_between(const struct series *series, int64_t time, size_t low, size_t high);

/* Appends the samples that start before `time` and end after it. */
void series_list_lasting(const struct series *series, int64_t time, id_vec *samples);

int64_t series_cost_before(const struct series *series, int64_t time);
int64_t series_cost_within(const struct series *series, struct time_range range);

/* With time cut into columns of `step`, a burst is a run of columns that all have samples. This is
 * when the next one after `from` begins, or the one before; it goes round. There must be members.
 */
int64_t series_next_burst(const struct series *series, int64_t from, int64_t step, int direction);

#endif
