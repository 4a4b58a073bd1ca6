#include "units/change.h"

#include "base/arithmetic.h"
#include "units/amount.h"

#include <math.h>

int64_t change_amount(struct change change)
{
    return saturating_add(change.after, -change.before);
}

bool change_is_noise(const struct profile *profile, metric_id metric, struct change change)
{
    const struct metric *after = &profile->metrics.at[metric];
    const struct metric *before = &profile->metrics.at[profile_baseline(profile, metric)];
    /* A sample count is close to Poisson: its variance equals its mean. */
    const double variance = fabs((double)change.after) * (double)after->per_sample +
                            fabs((double)change.before) * (double)before->per_sample;
    const double difference = (double)change_amount(change);
    return change.after != change.before && difference * difference <= 4 * variance;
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
