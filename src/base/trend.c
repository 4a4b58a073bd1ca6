#include "base/trend.h"

/* Times count from the first, since the squares of a clock's readings would lose their digits. */
double trend_add_time(struct trend_times *times, double time)
{
    if (times->count == 0)
        times->first = time;
    times->last = time;

    const double since_first = time - times->first;
    times->count++;
    times->sum += since_first;
    times->squares += since_first * since_first;
    return since_first;
}

void trend_add_value(struct trend_values *values, double time, double value)
{
    values->sum += value;
    values->squares += value * value;
    values->products += time * value;
}

struct trend trend_of(const struct trend_times *times, const struct trend_values *values)
{
    const double time_spread = times->count * times->squares - times->sum * times->sum;
    const double value_spread = times->count * values->squares - values->sum * values->sum;
    const double joint_spread = times->count * values->products - times->sum * values->sum;

    /* What is left of a constant series after the subtraction is rounding error. */
    const double rounding = times->count * values->squares * 1e-12;
    if (time_spread <= 0 || value_spread <= rounding)
        return (struct trend){0};

    const double slope = joint_spread / time_spread;
    return (struct trend){.rise = slope * (times->last - times->first),
                          .fit = slope * joint_spread / value_spread};
}
