#include "query/compare/change.h"

#include "base/arithmetic.h"
#include "units/amount.h"

#include <math.h>

struct change rows_change(struct rows *rows, row_id row, metric_id metric, enum field field)
{
    const struct cost after = rows_cost(rows, row, metric);
    const struct cost before = rows->profile->compared
                                   ? rows_cost(rows, row, profile_baseline(rows->profile, metric))
                                   : (struct cost){0};
    return change_between(before, after, field);
}

struct change rows_presence(struct rows *rows, row_id row, struct change change)
{
    bool before = change.before != 0, after = change.after != 0;
    for (metric_id metric = 0; !(before && after) && metric < profile_metric_count(rows->profile);
         metric++) {
        before = before || rows_cost(rows, row, profile_baseline(rows->profile, metric)).weight;
        after = after || rows_cost(rows, row, metric).weight;
    }
    change.on_both_sides = before && after;
    return change;
}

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

void change_add_ratio(struct buffer *out, struct change change)
{
    const double ratio = ratio_of(change.after, change.before);
    if (change.after == change.before)
        buffer_add_string(out, "=");
    else if (change.before == 0)
        buffer_add_string(out, change.on_both_sides ? "from 0" : "new");
    else if (change.after == 0)
        buffer_add_string(out, change.on_both_sides ? "to 0" : "gone");
    else if (fabs(ratio) >= 9999.5 || (ratio > 0 && ratio < 0.005))
        buffer_add_string(out, fabs(ratio) < 1 ? "<0.01x" : ratio > 0 ? ">9999x" : "<-999x");
    else
        buffer_printf(out, "%.*fx", fabs(ratio) >= 99.95 ? 0 : fabs(ratio) >= 9.995 ? 1 : 2, ratio);
}

void change_add_amount(struct buffer *out, const struct metric *metric, struct change change)
{
    if (change.after > change.before)
        buffer_add_byte(out, '+');
    amount_add(out, metric, change_amount(change));
}
