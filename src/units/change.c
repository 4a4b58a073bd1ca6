#include "units/change.h"

#include "base/arithmetic.h"
#include "model/sides.h"
#include "units/amount.h"

#include <math.h>

bool change_is_noise(struct change change)
{
    return change.after != change.before && fabs((double)change_amount(change)) <= change.margin;
}

/* Three significant digits, where the ratio is neither vast nor tiny. */
static void add_factor(struct buffer *out, double ratio)
{
    if (ratio >= 9999.5)
        buffer_add_string(out, ">9999x");
    else if (ratio <= -9999.5)
        buffer_add_string(out, "<-999x");
    else if (ratio > 0 && ratio < 0.005)
        buffer_add_string(out, "<0.01x");
    else if (fabs(ratio) >= 99.95)
        buffer_printf(out, "%.0fx", ratio);
    else
        buffer_printf(out, "%.*fx", fabs(ratio) >= 9.995 ? 1 : 2, ratio);
}

void change_add_ratio(struct buffer *out, struct change change)
{
    if (change.after == change.before)
        buffer_add_string(out, "=");
    else if (change.before == 0)
        buffer_add_string(out, change.on_both_sides ? "from 0" : "new");
    else if (change.after == 0)
        buffer_add_string(out, change.on_both_sides ? "to 0" : "gone");
    else
        add_factor(out, ratio_of(change.after, change.before));
}

void change_add_amount(struct buffer *out, const struct metric *metric, struct change change)
{
    if (change.after > change.before)
        buffer_add_byte(out, '+');
    amount_add(out, metric, change_amount(change));
}

void change_add_margin(struct buffer *out, const struct metric *metric, struct change change,
                       const char *plus_minus)
{
    if (change.margin <= 0)
        return;

    /* A margin is no whole number of units, and a small one must not read as 0. */
    struct metric finer = *metric;
    double margin = change.margin;
    for (int i = 0; i < 2 && margin < 100 && finer.decimals < 18; i++) {
        finer.decimals++;
        margin *= 10;
    }

    int64_t rounded = INT64_MAX;
    round_to_integer(margin, &rounded);
    buffer_add_string(out, plus_minus);
    amount_add(out, &finer, rounded);
}

void sides_add_runs(struct buffer *out, const struct profile *comparison)
{
    const size_t base_runs = comparison_base_runs(comparison);
    buffer_printf(out, "%zu run%s vs %zu", base_runs, base_runs == 1 ? "" : "s",
                  comparison_runs(comparison));
}
