#include "formats/ghc/eventlog/tick_meter.h"

#include "base/sort.h"

enum { FEWEST_GAPS = 5 };

void tick_meter_add(struct tick_meter *meter, uint64_t tick, int64_t nanoseconds)
{
    if (meter->gap_count == TICK_GAP_LIMIT || tick + 1 == meter->next_tick)
        return;

    const bool follows = meter->next_tick != 0 && tick == meter->next_tick;
    if (follows && nanoseconds > meter->last_time)
        meter->gaps[meter->gap_count++] = nanoseconds - meter->last_time;

    meter->next_tick = tick + 1;
    meter->last_time = nanoseconds;
}

static int64_t round_to_two_digits(int64_t value)
{
    int64_t step = 1;
    while (value / step >= 100)
        step *= 10;

    const int64_t rounded_down = value - value % step;
    const bool is_nearer_above = 2 * (value % step) >= step && rounded_down <= INT64_MAX - step;
    return is_nearer_above ? rounded_down + step : rounded_down;
}

/* A busy machine delays some ticks and drops others, which moves the mean but not the median.
 * What is left of the timer's jitter is rounded away, since +RTS -V is given a round number. */
int64_t tick_meter_interval(const struct tick_meter *meter)
{
    if (meter->gap_count < FEWEST_GAPS)
        return 0;

    struct keyed gaps[TICK_GAP_LIMIT];
    for (size_t i = 0; i < meter->gap_count; i++)
        gaps[i] = (struct keyed){.key = (uint64_t)meter->gaps[i]};
    sort_keyed(gaps, meter->gap_count);

    return round_to_two_digits((int64_t)gaps[meter->gap_count / 2].key);
}
