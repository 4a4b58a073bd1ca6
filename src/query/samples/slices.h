/* Time cut into equal slices, such as the columns of a chart, and the cost in each. */
#ifndef QUERY_SAMPLES_SLICES_H
#define QUERY_SAMPLES_SLICES_H

#include "query/samples/cursor.h"

struct slices {
    int64_t start;
    int64_t step; /* at least 1 */
    int count;
};

/* At most `most` slices that cover a range. They begin at multiples of their length, and that has
 * two digits that are not 0, so that every time which they name is short to write. */
struct slices slices_cover(struct time_range range, int most);

/* The least length of such a slice that is at least `nanoseconds`. */
int64_t slices_round_step(int64_t nanoseconds);

static inline int64_t slices_time(struct slices slices, int64_t index)
{
    return saturating_add(slices.start, saturating_multiply(slices.step, index));
}

static inline struct time_range slices_at(struct slices slices, int index)
{
    return (struct time_range){slices_time(slices, index), slices_time(slices, index + 1)};
}

static inline struct time_range slices_range(struct slices slices)
{
    return (struct time_range){slices.start, slices_time(slices, slices.count)};
}

/* -1 for a time before them all, and their count for one after. */
static inline int slices_index(struct slices slices, int64_t time)
{
    if (time < slices.start)
        return -1;
    return (int)MIN(saturating_add(time, -slices.start) / slices.step, slices.count);
}

struct slicing {
    const struct profile *profile;
    metric_id column;
    const bool *nodes;   /* optional: only the samples of these (row_nodes.h) */
    size_t most_samples; /* optional: of more, look only at so many, from all through the run */
};

/* Adds to one cost for each slice, in one pass that does not need the samples in order. Returns
 * false if the costs are estimates, because of `most_samples`. They are not yet weighed. */
bool slices_add_costs(struct slices slices, const struct slicing *slicing, int64_t *costs);

#endif
