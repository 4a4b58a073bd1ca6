#include "formats/ghc/reconcile/rates.h"

#include <math.h>

struct row_sums {
    double printed; /* the cost of the rows that print more than 0.0 */
    double weight;  /* of the others */
};

static struct row_sums *sum_by_function(const struct ledger *ledger)
{
    const struct builder *builder = ledger->builder;
    const uint32_t count = functions_count(builder->functions);
    struct row_sums *sums = memory_zeroed(count, sizeof *sums);
    for (node_id node = 0; node < builder->count; node++) {
        const figure share = ledger_self_figure(ledger, node);
        if (share)
            sums[builder->function[node]].printed += ledger_cost_of(ledger, share);
        else
            sums[builder->function[node]].weight += weight_of(ledger, node);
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
static double find_usual_rate(const struct ledger *ledger, const struct row_sums *sums,
                              const struct range *allowed)
{
    enum { BISECTIONS = 24 };
    double low = 0x1p-100, high = 0x1p63;
    for (int step = 0; step < BISECTIONS; step++) {
        const double rate = sqrt(low * high);
        double sum = 0;
        for (function_id id = 0; id < functions_count(ledger->builder->functions); id++)
            sum += cost_at_rate(sums[id], allowed[id], rate);
        if (sum < (double)ledger->total)
            low = rate;
        else
            high = rate;
    }
    return high;
}

/* Where rows are lost the summary does not say what the others have. */
void rates_set(double *rate, const struct ledger *ledger)
{
    struct row_sums *sums = sum_by_function(ledger);
    struct range *allowed = ledger_function_ranges(ledger);
    const double usual = find_usual_rate(ledger, sums, allowed);
    for (function_id id = 0; id < functions_count(ledger->builder->functions); id++)
        rate[id] = ledger->figures->rows.at[0].incomplete
                       ? usual
                       : rate_to_reach(cost_at_rate(sums[id], allowed[id], usual), sums[id]);
    free(allowed);
    free(sums);
}

double rates_correct(double *rate, const struct ledger *ledger)
{
    enum { LARGEST_FACTOR = 8 };
    const struct builder *builder = ledger->builder;
    const uint32_t count = functions_count(builder->functions);
    struct range *allowed = ledger_function_ranges(ledger);
    struct {
        double all, unprinted;
    } *got = memory_zeroed(count, sizeof *got);
    for (node_id node = 0; node < builder->count; node++) {
        got[builder->function[node]].all += (double)ledger->self[node];
        if (!ledger_self_figure(ledger, node))
            got[builder->function[node]].unprinted += (double)ledger->self[node];
    }
    double misplaced = 0;
    for (function_id id = 0; id < count; id++) {
        const double lack = clamp_guess(allowed[id], got[id].all) - got[id].all;
        if (lack == 0 || got[id].unprinted == 0)
            continue;
        /* A correction takes only part effect, so it aims inside the range. */
        const double aim = lack + copysign(ledger_cost_of(ledger, 1) / 2, lack);
        rate[id] *= MIN(MAX(1 + aim / got[id].unprinted, 1.0 / LARGEST_FACTOR), LARGEST_FACTOR);
        misplaced += fabs(lack);
    }
    free(got);
    free(allowed);
    return misplaced;
}
