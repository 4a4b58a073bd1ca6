#include "query/compare/gate.h"

#include "model/sides.h"
#include "query/compare/noise.h"
#include "units/amount.h"

#include <assert.h>

/* A run that crashed at its start would lower its side's mean, and widen the noise. */
static bool check_runs(const struct compared_side *side, const char *name, metric_id id,
                       const struct metric *metric, struct error *error)
{
    for (size_t run = 0; side->runs && run < side->runs->count; run++)
        if (side->metrics[run * METRIC_LIMIT + id].whole <= 0)
            return fail(error, "--fail-above: file %zu of %s has no %s at all", run + 1, name,
                        metric->name);
    return true;
}

static bool check_sides(const struct profile *shown, const struct profile *whole, metric_id id,
                        struct error *error)
{
    const struct metric *metric = &shown->metrics.at[id];
    const metric_id baseline = profile_baseline(shown, id);
    if (profile_magnitude(shown, baseline) == 0)
        return fail(error, "--fail-above: the baseline has no %s to compare", metric->name);
    if (profile_magnitude(shown, id) == 0)
        return fail(error, "--fail-above: the new side has no %s to compare", metric->name);

    const struct sides *sides = shown->sides;
    if (!sides)
        return true;

    const bool has_all = profile_total(shown, id) == profile_total(whole, id) &&
                         profile_total(shown, baseline) == profile_total(whole, baseline);
    if (sides->is_scaled && has_all)
        return fail(error, "--fail-above: --scale makes the totals equal; choose a part of the "
                           "program to judge, as with --focus");

    return check_runs(&sides->before, "the baseline", id, metric, error) &&
           check_runs(&sides->after, "the new side", id, metric, error);
}

static double percent_of_baseline(double amount, struct change total)
{
    return 100 * amount / (double)MAX(magnitude_of(total.before), 1);
}

static enum gate_outcome outcome_of(struct change total, double limit)
{
    if (total.after <= total.before)
        return GATE_NO_GROWTH;
    if (percent_of_baseline((double)change_amount(total), total) <= limit)
        return GATE_WITHIN_LIMIT;
    return change_is_noise(total) ? GATE_WITHIN_NOISE : GATE_REGRESSION;
}

bool gate_judge(const struct profile *shown, const struct profile *whole, metric_id metric,
                double limit, struct verdict *verdict, struct error *error)
{
    assert(shown->compared);
    if (!check_sides(shown, whole, metric, error))
        return false;

    const struct change total = noise_test_total(shown, metric);
    *verdict = (struct verdict){outcome_of(total, limit), &shown->metrics.at[metric], total, limit};
    return true;
}

/* Three significant digits, and never an exponent. */
static void add_percent(struct buffer *out, double percent)
{
    int decimals = 0;
    for (double scaled = percent; scaled < 99.95 && decimals < 9; scaled *= 10)
        decimals++;
    buffer_printf(out, "%.*f%%", decimals, percent);
}

static void add_movement(struct buffer *out, const struct verdict *verdict)
{
    const struct change total = verdict->total;
    buffer_printf(out, "%s ", verdict->metric->name);
    if (total.after == total.before) {
        buffer_add_string(out, "stayed at ");
        amount_add(out, verdict->metric, total.after);
        return;
    }

    buffer_add_string(out, total.after > total.before ? "grew by " : "fell by ");
    add_percent(out, percent_of_baseline((double)magnitude_of(change_amount(total)), total));
    if (total.margin > 0) {
        buffer_add_string(out, " +-");
        add_percent(out, percent_of_baseline(total.margin, total));
    }

    buffer_add_string(out, ", from ");
    amount_add(out, verdict->metric, total.before);
    buffer_add_string(out, " to ");
    amount_add(out, verdict->metric, total.after);
}

void verdict_add(struct buffer *out, const struct verdict *verdict)
{
    buffer_add_string(out, verdict->outcome == GATE_REGRESSION ? "Failed: " : "Passed: ");
    add_movement(out, verdict);

    if (verdict->outcome == GATE_REGRESSION)
        buffer_printf(out, ", which is over the limit of %g%%", verdict->limit);
    else if (verdict->outcome == GATE_WITHIN_LIMIT)
        buffer_printf(out, ", which is within the limit of %g%%", verdict->limit);
    else if (verdict->outcome == GATE_WITHIN_NOISE)
        buffer_add_string(out, ", which is within noise; more or longer runs would tell");
}
