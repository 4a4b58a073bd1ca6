#include "query/samples/range_costs.h"

#include "base/sort.h"

/* At most so many samples are looked at, in runs that are spread evenly through the range. */
enum { MOST_SAMPLES = 40000, RUN_LENGTH = 16 };

struct tally {
    const struct lanes *lanes;
    struct time_range range;
    struct map row_of; /* by function */
    struct range_costs costs;
    int64_t seen; /* the cost of the samples that were looked at */
};

static void add_sample(struct tally *tally, uint32_t sample)
{
    const struct series *all = &tally->lanes->all;
    const int64_t value = sample_accrued_by(all->samples, sample, all->metric, tally->range.end) -
                          sample_accrued_by(all->samples, sample, all->metric, tally->range.start);
    const int64_t cost = saturating_multiply(value, all->factor);
    tally->seen = saturating_add(tally->seen, cost);

    const node_id node = lanes_node_of(tally->lanes, sample);
    if (node == TREE_ROOT || cost == 0)
        return;

    const function_id function = tally->lanes->profile->tree.function[node];
    const uint32_t row = map_intern(&tally->row_of, function, (uint32_t)tally->costs.rows.count);
    if (row == tally->costs.rows.count)
        vec_push(&tally->costs.rows, (struct range_cost){function, 0});
    tally->costs.rows.at[row].self = saturating_add(tally->costs.rows.at[row].self, cost);
}

static void add_samples(struct tally *tally)
{
    const struct series *all = &tally->lanes->all;
    id_vec lasting = {0};
    series_list_lasting(all, tally->range.start, &lasting);
    for (size_t i = 0; i < lasting.count; i++)
        add_sample(tally, lasting.at[i]);
    vec_free(&lasting);

    const size_t first = series_find(all, tally->range.start);
    const size_t limit = series_find(all, tally->range.end);
    const size_t stride = 1 + (limit - first) / MOST_SAMPLES;
    for (size_t run = first; run < limit; run += RUN_LENGTH * stride)
        for (size_t i = run; i < MIN(run + RUN_LENGTH, limit); i++)
            add_sample(tally, all->members.at[i]);
    tally->costs.is_estimate = stride > 1;
}

static void sort_rows(struct range_costs *costs)
{
    const size_t count = costs->rows.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    struct range_cost *unsorted = memory_copy(costs->rows.at, count, sizeof *unsorted);
    for (uint32_t row = 0; row < count; row++)
        order[row] = (struct keyed){key_descending(unsorted[row].self), row};
    sort_keyed(order, count);

    for (size_t row = 0; row < count; row++)
        costs->rows.at[row] = unsorted[order[row].id];
    free(unsorted);
    free(order);
}

struct range_costs range_costs_tally(const struct lanes *lanes, struct time_range range,
                                     const int64_t *most)
{
    struct tally tally = {.lanes = lanes, .range = range};
    if (time_range_is_empty(range))
        return tally.costs;

    add_samples(&tally);
    map_free(&tally.row_of);

    struct range_costs costs = tally.costs;
    costs.total = series_cost_within(&lanes->all, range);
    for (size_t i = 0; costs.is_estimate && i < costs.rows.count; i++) {
        struct range_cost *row = &costs.rows.at[i];
        row->self = share_of(costs.total, ratio_of(row->self, tally.seen));
        if (most)
            row->self = MIN(row->self, most[row->function]);
    }

    sort_rows(&costs);
    return costs;
}
