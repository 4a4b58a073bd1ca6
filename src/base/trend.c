#include "base/trend.h"

#include "base/memory.h"

/* Times count from the first, since the squares of a clock's readings would lose their digits. */
void trend_add_time(struct trend_times *times, double time)
{
    if (times->count++ == 0)
        times->first = time;

    times->since_first = time - times->first;
    times->sum += times->since_first;
    times->squares += times->since_first * times->since_first;
}

void trend_add_value(struct trend_values *values, const struct trend_times *times, double value)
{
    values->sum += value;
    values->squares += value * value;
    values->products += times->since_first * value;

    values->new_highs += value > values->highest;
    values->highest = MAX(values->highest, value);

    const size_t last_stretch = MAX(times->length / 5, 2);
    if (times->count + last_stretch == times->length)
        values->near_end = value;
    if (times->count == times->length)
        values->at_end = value;
}

static bool keeps_rising(const struct trend_values *values)
{
    enum { FEWEST_STEPS = 4 };
    return values->new_highs >= FEWEST_STEPS && values->at_end >= 0.9 * values->highest &&
           values->at_end >= 1.05 * values->near_end;
}

struct trend trend_of(const struct trend_times *times, const struct trend_values *values)
{
    const double count = (double)times->count;
    const double time_spread = count * times->squares - times->sum * times->sum;
    const double value_spread = count * values->squares - values->sum * values->sum;
    const double joint_spread = count * values->products - times->sum * values->sum;

    /* What is left of a constant series after the subtraction is rounding error. */
    const double rounding = count * values->squares * 1e-12;
    if (time_spread <= 0 || value_spread <= rounding)
        return (struct trend){0};

    const double slope = joint_spread / time_spread;
    return (struct trend){.rise = slope * times->since_first,
                          .fit = slope * joint_spread / value_spread,
                          .keeps_rising = keeps_rising(values)};
}
