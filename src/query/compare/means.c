#include "query/compare/means.h"

#include "base/arithmetic.h"

#include <assert.h>

enum {
    SHOWN_DECIMALS = 3,
    GUARD_DIGITS = 3,
    MOST_DECIMALS = 18,
    /* The calls of a recursive function state its cost again at every level. */
    GRAPH_HEADROOM = 1000
};

/* The metric of one side that feeds a column. */
static metric_id source_of(const struct metric_conversion *conversion, metric_id column)
{
    metric_id metric = 0;
    while (conversion->column[metric] != column)
        metric++;
    return metric;
}

static int64_t converted_whole(const struct side_input *side,
                               const struct metric_conversion *conversion, metric_id column)
{
    const metric_id metric = source_of(conversion, column);
    return saturating_multiply(profile_magnitude(side->whole, metric), conversion->factor[metric]);
}

static int64_t largest_arc(const struct graph *graph, metric_id metric)
{
    int64_t largest = 0;
    for (arc_id arc = 0; arc < graph->arc_count; arc++)
        largest = MAX(largest, (int64_t)MIN(magnitude_of(graph->arc_cost[metric][arc]), INT64_MAX));
    return largest;
}

/* No figure of this side is larger, whatever the filters. */
static int64_t bound_of(const struct side_input *side, const struct metric_conversion *conversion,
                        metric_id column)
{
    const int64_t whole = converted_whole(side, conversion, column);
    if (!side->whole->graph)
        return whole;

    const metric_id metric = source_of(conversion, column);
    const int64_t arc =
        saturating_multiply(largest_arc(side->whole->graph, metric), conversion->factor[metric]);
    return saturating_multiply(MAX(whole, arc), GRAPH_HEADROOM);
}

static unsigned decimals_wanted(const struct comparison_input *input)
{
    for (unsigned decimals = 0; decimals <= SHOWN_DECIMALS && !input->is_scaled; decimals++) {
        const uint64_t unit = power_of_ten(decimals);
        if (unit % run_count(input->after.runs) == 0 && unit % run_count(input->before.runs) == 0)
            return decimals;
    }
    return SHOWN_DECIMALS + GUARD_DIGITS;
}

static void refine_column(struct metric_pairing *pairing, int side, metric_id column,
                          unsigned decimals, unsigned guard_digits)
{
    const int64_t unit = (int64_t)power_of_ten(decimals);
    struct metric *metric = &pairing->metrics.at[column];
    metric->decimals += decimals;
    metric->guard_digits = guard_digits;
    metric->per_sample = saturating_multiply(metric->per_sample, unit);

    int64_t *factor = &pairing->sides[side].factor[source_of(&pairing->sides[side], column)];
    *factor *= unit;
}

/* As many decimals as are wanted and fit. */
static void refine_metric(struct metric_pairing *pairing, const struct comparison_input *input,
                          metric_id column, metric_id base_column)
{
    const struct metric_conversion *after = &pairing->sides[0], *before = &pairing->sides[1];
    int64_t bound =
        MAX(bound_of(&input->after, after, column), bound_of(&input->before, before, base_column));
    bound = MAX(bound, after->factor[source_of(after, column)]);
    bound = MAX(bound, before->factor[source_of(before, base_column)]);

    const unsigned wanted = decimals_wanted(input);
    const unsigned known = pairing->metrics.at[column].decimals;
    unsigned decimals = wanted;
    while (decimals > 0 && (known + decimals > MOST_DECIMALS ||
                            bound > INT64_MAX / 2 / (int64_t)power_of_ten(decimals)))
        decimals--;

    const bool is_exact = decimals == wanted && wanted <= SHOWN_DECIMALS;
    const unsigned guard_digits = is_exact ? 0 : MIN(decimals, GUARD_DIGITS);
    refine_column(pairing, 0, column, decimals, guard_digits);
    refine_column(pairing, 1, base_column, decimals, guard_digits);
}

static void choose_weights(struct sides *sides, struct metric_pairing *pairing,
                           const struct comparison_input *input, metric_id column,
                           metric_id base_column)
{
    const int64_t base_runs = (int64_t)run_count(input->before.runs);
    sides->weight[column] = (struct fraction){1, (int64_t)run_count(input->after.runs)};
    sides->weight[base_column] = (struct fraction){1, base_runs};

    const int64_t base_sum = converted_whole(&input->before, &pairing->sides[1], base_column);
    if (!input->is_scaled || base_sum == 0)
        return;

    const int64_t sum = converted_whole(&input->after, &pairing->sides[0], column);
    const struct fraction scale = {fraction_of(sum, sides->weight[column]), base_sum};
    sides->weight[base_column] = scale;

    /* A sample now stands for more or for less than it did. */
    int64_t *per_sample = &pairing->metrics.at[base_column].per_sample;
    *per_sample = fraction_of(saturating_multiply(*per_sample, base_runs), scale);
}

/* `compared` has each of the comparison's metrics once. */
static struct compared_side describe_runs(const struct side_input *side,
                                          const struct metrics *compared)
{
    if (!side->runs)
        return (struct compared_side){0};

    struct run_metric *all = memory_zeroed(side->runs->count * METRIC_LIMIT, sizeof *all);
    for (size_t run = 0; run < side->runs->count; run++) {
        const struct profile *whole = side->whole_runs->at[run];
        const struct metric_conversion conversion = metrics_convert(&whole->metrics, compared);

        for (metric_id own = 0; own < whole->metrics.count; own++) {
            if (conversion.column[own] == NO_ID)
                continue;
            const double factor = (double)conversion.factor[own];
            all[run * METRIC_LIMIT + conversion.column[own]] =
                (struct run_metric){own, factor, factor * (double)profile_magnitude(whole, own)};
        }
    }
    return (struct compared_side){run_set_retain(side->runs), all};
}

struct sides *means_prepare(struct metric_pairing *pairing, const struct comparison_input *input)
{
    if (!input->after.runs && !input->before.runs && !input->is_scaled)
        return NULL;

    struct sides *sides = memory_zeroed(1, sizeof *sides);
    sides->references = 1;
    sides->is_scaled = input->is_scaled;

    const metric_id count = pairing->metrics.count / 2;
    for (metric_id column = 0; column < count; column++) {
        refine_metric(pairing, input, column, column + count);
        choose_weights(sides, pairing, input, column, column + count);
    }

    struct metrics compared = pairing->metrics;
    compared.count = count;
    sides->after = describe_runs(&input->after, &compared);
    sides->before = describe_runs(&input->before, &compared);
    return sides;
}

static void weigh_all(int64_t *values, size_t count, struct fraction weight)
{
    for (size_t i = 0; values && i < count; i++)
        values[i] = fraction_of(values[i], weight);
}

/* Rounding the running sums, and not the self costs, keeps each total within one unit. */
static void weigh_tree(struct tree *tree, metric_id column, struct fraction weight)
{
    assert(tree->first == 0);
    weigh_all(tree->running_cost[column], (size_t)tree->limit + 1, weight);
    weigh_all(tree->running_magnitude[column], (size_t)tree->limit + 1, weight);
    weigh_all(&tree->root_cost[column], 1, weight);
}

static void weigh_graph(struct graph *graph, metric_id column, struct fraction weight)
{
    const int64_t unowned = graph_unowned_cost(graph, column);
    weigh_all(graph->total[column], graph->vertex_count, weight);
    weigh_all(graph->arc_cost[column], graph->arc_count, weight);
    weigh_all(graph->component_total[column], graph->component_count, weight);

    /* By running sums too, so that the self costs still add up to the whole. */
    int64_t sum = 0, weighed = 0;
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        sum += graph->self[column][vertex];
        graph->self[column][vertex] = fraction_of(sum, weight) - weighed;
        weighed += graph->self[column][vertex];
    }
    graph->grand_total[column] = fraction_of(saturating_add(sum, unowned), weight);
}

void means_apply(struct profile *comparison, struct sides *sides)
{
    comparison->sides = sides;
    for (metric_id column = 0; sides && column < comparison->metrics.count; column++) {
        const struct fraction weight = sides->weight[column];
        if (weight.numerator == weight.denominator)
            continue;

        if (comparison->graph)
            weigh_graph(comparison->graph, column, weight);
        else
            weigh_tree(&comparison->tree, column, weight);
    }
}

static int64_t *rounded_copy(const int64_t *running, size_t count, struct fraction weight)
{
    int64_t *copy = running ? memory_copy(running, count, sizeof *copy) : NULL;
    weigh_all(copy, count, weight);
    return copy;
}

void means_round_copy(struct profile *copy)
{
    struct tree *tree = &copy->tree;
    const size_t count = (size_t)tree->limit + 1;
    for (metric_id column = 0; copy->sides && column < copy->metrics.count; column++) {
        struct metric *metric = &copy->metrics.at[column];
        if (metric->nanoseconds != 1 && strcmp(metric->unit, "bytes") != 0)
            continue;

        const struct fraction weight = {1, (int64_t)power_of_ten(metric->decimals)};
        tree->running_cost[column] = rounded_copy(tree->running_cost[column], count, weight);
        tree->running_magnitude[column] =
            rounded_copy(tree->running_magnitude[column], count, weight);
        tree->root_cost[column] = fraction_of(tree->root_cost[column], weight);

        metric->per_sample = fraction_of(metric->per_sample, weight);
        metric->decimals = metric->guard_digits = 0;
    }
}

void means_free_copy(struct profile *copy, const struct profile *original)
{
    for (metric_id column = 0; column < copy->metrics.count; column++) {
        if (copy->tree.running_cost[column] == original->tree.running_cost[column])
            continue;
        free(copy->tree.running_cost[column]);
        free(copy->tree.running_magnitude[column]);
    }
}
