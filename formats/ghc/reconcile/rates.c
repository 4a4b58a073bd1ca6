#include "formats/ghc/reconcile/rates.h"

#include <math.h>

struct row_sums {
    double printed; /* the cost of the rows that print more than 0.0 */
    double weight;  /* of the others */
};

static struct row_sums *sum_by_function(const struct cost_column *column)
{
    const struct builder *builder = column->builder;
    const uint32_t count = column->function_count;
    struct row_sums *sums = memory_zeroed(count, sizeof *sums);
    for (node_id node = 0; node < builder_node_count(builder); node++) {
        const figure share = column_self_figure(column, node);
        if (share)
            sums[builder_function(builder, node)].printed += column_cost_of(column, share);
        else
            sums[builder_function(builder, node)].weight += weight_of(column, node);
    }
    return sums;
}

/* Never 0, so that rows can always be compared by their entries. */
static double rate_to_reach(double cost, struct row_sums sums)
{
    return MAX(cost - sums.printed, 1e-3) / MAX(sums.weight, 1);
}

static double cost_at_rate(struct row_sums sums, struct range allowed, double rate)
{
    return clamp_guess(allowed, sums.printed + rate * sums.weight);
}

/* The rate at which the functions, each held to what it is allowed, add up to the total. */
static double find_usual_rate(const struct cost_column *column, const struct row_sums *sums,
                              const struct range *allowed)
{
    enum { BISECTIONS = 24 };
    double low = 0x1p-100, high = 0x1p63;
    for (int step = 0; step < BISECTIONS; step++) {
        const double rate = sqrt(low * high);
        double sum = 0;
        for (function_id id = 0; id < column->function_count; id++)
            sum += cost_at_rate(sums[id], allowed[id], rate);
        if (sum < (double)column->total)
            low = rate;
        else
            high = rate;
    }
    return high;
}

/* Where rows are lost the summary does not say what the others have. */
void rates_set(double *rate, const struct cost_column *column)
{
    struct row_sums *sums = sum_by_function(column);
    struct range *allowed = column_function_ranges(column);
    const double usual = find_usual_rate(column, sums, allowed);
    const bool rows_are_lost = column->figures->rows.at[0].incomplete;
    for (function_id id = 0; id < column->function_count; id++) {
        if (rows_are_lost)
            rate[id] = usual;
        else
            rate[id] = rate_to_reach(cost_at_rate(sums[id], allowed[id], usual), sums[id]);
    }

    free(allowed);
    free(sums);
}

double rates_correct(double *rate, const struct cost_column *column)
{
    enum { LARGEST_FACTOR = 8 };
    const struct builder *builder = column->builder;
    const uint32_t count = column->function_count;
    struct range *allowed = column_function_ranges(column);
    struct {
        double all, printed;
    } *got = memory_zeroed(count, sizeof *got);
    for (node_id node = 0; node < builder_node_count(builder); node++) {
        got[builder_function(builder, node)].all += (double)column->self[node];
        if (column_self_figure(column, node))
            got[builder_function(builder, node)].printed += (double)column->self[node];
    }

    double misplaced = 0;
    for (function_id id = 0; id < count; id++) {
        const double lack = clamp_guess(allowed[id], got[id].all) - got[id].all;
        const double unprinted = got[id].all - got[id].printed;
        if (lack == 0 || unprinted <= 0)
            continue;
        /* A correction takes only part effect, so it aims inside the range. */
        const double aim = lack + copysign(column_cost_of(column, 1) / 2, lack);
        rate[id] *= MIN(MAX(1 + aim / unprinted, 1.0 / LARGEST_FACTOR), LARGEST_FACTOR);
        misplaced += fabs(lack);
    }
    free(got);
    free(allowed);
    return misplaced;
}
