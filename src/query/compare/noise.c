#include "query/compare/noise.h"

#include "base/arithmetic.h"
#include "base/statistics.h"
#include "model/sides.h"
#include "query/compare/twins.h"

#include <math.h>

#define SIGNIFICANCE 0.05

static size_t places_of(const struct compared_side *side)
{
    return side->runs ? side->runs->count : 0;
}

static size_t count_places(const struct profile *comparison)
{
    const struct sides *sides = comparison->sides;
    return sides ? places_of(&sides->after) + places_of(&sides->before) : 0;
}

/* A count of samples is close to Poisson: its variance equals its mean. */
static double sampling_variance(const struct metric *metric, int64_t value)
{
    return (double)magnitude_of(value) * (double)metric->per_sample;
}

double noise_of_sampling(const struct profile *comparison, metric_id metric, struct change change)
{
    const struct metric *after = &comparison->metrics.at[metric];
    const struct metric *before = &comparison->metrics.at[profile_baseline(comparison, metric)];
    return 2 *
           sqrt(sampling_variance(after, change.after) + sampling_variance(before, change.before));
}

/* One figure of one side. */
struct figure {
    const struct compared_side *side;
    const struct metric *metric;
    int64_t mean;
    double weight; /* takes the sum of the costs to `mean` */
    double *costs; /* by run */
};

/* Shapes leave out how long each run was. What remains of a cost is how far it is from the share of
 * its run's whole that the side has on average: the residual of a ratio estimate. */
static void remove_lengths(const struct figure *figure, metric_id metric)
{
    const size_t count = places_of(figure->side);
    const struct run_metric *metrics = &figure->side->metrics[metric];
    double costs = 0, wholes = 0;
    for (size_t run = 0; run < count; run++) {
        costs += figure->costs[run];
        wholes += metrics[run * METRIC_LIMIT].whole;
    }

    for (size_t run = 0; run < count && wholes > 0; run++)
        figure->costs[run] -= costs / wholes * metrics[run * METRIC_LIMIT].whole;
}

/* The variance of the mean of several runs. */
static struct variance_term term_of_runs(const struct figure *figure)
{
    const double count = (double)places_of(figure->side);
    const double scale = figure->weight * count;
    const double spread = sample_variance(figure->costs, places_of(figure->side)) * scale * scale;

    /* Runs can count the same few samples by luck, but none is known to within half a sample. */
    const double half_sample = (double)figure->metric->per_sample / 2;
    return (struct variance_term){fmax(spread, half_sample * half_sample) / count, count - 1};
}

/* A single run is taken to scatter as the other side's do, and no less than its sampling would. */
static double margin_against_one(const struct figure *several, const struct figure *single,
                                 double alpha)
{
    struct variance_term runs = term_of_runs(several);
    const double of_one_run = runs.variance * (double)places_of(several->side);
    runs.variance += of_one_run;

    const double sampling = sampling_variance(single->metric, single->mean);
    const struct variance_term rest = {fmax(sampling - of_one_run, 0), INFINITY};
    return welch_margin(runs, rest, alpha);
}

static struct figure figure_of(const struct profile *comparison, const struct compared_side *side,
                               metric_id column, int64_t mean)
{
    const struct fraction weight = comparison->sides->weight[column];
    return (struct figure){.side = side,
                           .metric = &comparison->metrics.at[column],
                           .mean = mean,
                           .weight = ratio_of(weight.numerator, weight.denominator)};
}

/* `costs` has the figure for each run, as twins_add_costs() lays them out, and is used up. */
static double margin_of(const struct profile *comparison, metric_id metric, struct change change,
                        double *costs, double alpha)
{
    const struct sides *sides = comparison->sides;
    const metric_id baseline = profile_baseline(comparison, metric);
    if (!sides_have_spread(sides))
        return noise_of_sampling(comparison, metric, change);

    struct figure after = figure_of(comparison, &sides->after, metric, change.after);
    struct figure before = figure_of(comparison, &sides->before, baseline, change.before);
    after.costs = costs;
    before.costs = costs + places_of(&sides->after);
    if (sides->is_scaled && sides->after.runs)
        remove_lengths(&after, metric);
    if (sides->is_scaled && sides->before.runs)
        remove_lengths(&before, metric);

    if (!sides->before.runs)
        return margin_against_one(&after, &before, alpha);
    if (!sides->after.runs)
        return margin_against_one(&before, &after, alpha);
    return welch_margin(term_of_runs(&after), term_of_runs(&before), alpha);
}

static void list_totals(const struct compared_side *side, metric_id metric, double *totals)
{
    for (size_t run = 0; run < places_of(side); run++) {
        const struct run_metric *own = &side->metrics[run * METRIC_LIMIT + metric];
        totals[run] = (double)profile_total(side->runs->at[run], own->own) * own->factor;
    }
}

struct change noise_test_total(const struct profile *comparison, metric_id metric)
{
    struct change change =
        change_of(profile_total(comparison, profile_baseline(comparison, metric)),
                  profile_total(comparison, metric));
    change.on_both_sides = true;

    const struct sides *sides = comparison->sides;
    double *totals = memory_zeroed(count_places(comparison), sizeof *totals);
    if (sides) {
        list_totals(&sides->after, metric, totals);
        list_totals(&sides->before, metric, totals + places_of(&sides->after));
    }

    change.margin = margin_of(comparison, metric, change, totals, SIGNIFICANCE);
    free(totals);
    return change;
}

/* The rows share the risk of a false alarm: half of it equally, and half by their size. Equal parts
 * alone would let a thousand rows of one sample hide a change in the row that has half the cost. */
static double part_of_risk(struct family family, enum field field, struct change change)
{
    const double equal_part = 1 / (double)family.count;
    const double sizes = field == FIELD_SELF ? family.selves : family.totals;
    const double size = (double)magnitude_of(change.before) + (double)magnitude_of(change.after);
    return sizes > 0 ? (equal_part + fmin(size / sizes, 1)) / 2 : equal_part;
}

double noise_margin_of_rows(struct rows *rows, const row_id *list, size_t count, metric_id metric,
                            enum field field, struct change change)
{
    const struct profile *comparison = rows->profile;
    if (!comparison->compared || count == 0)
        return 0;
    if (!sides_have_spread(comparison->sides))
        return noise_of_sampling(comparison, metric, change);

    double *costs = memory_zeroed(count_places(comparison), sizeof *costs);
    for (size_t i = 0; i < count; i++)
        twins_add_costs(rows, list[i], metric, field == FIELD_SELF, costs);

    const double alpha =
        SIGNIFICANCE * part_of_risk(twins_family(rows, list[0], metric), field, change);
    const double margin = margin_of(comparison, metric, change, costs, alpha);
    free(costs);
    return margin;
}

struct change noise_test_row(struct rows *rows, row_id row, metric_id metric, enum field field)
{
    struct change change = rows_change(rows, row, metric, field);
    change.margin = noise_margin_of_rows(rows, &row, 1, metric, field, change);
    return change;
}
