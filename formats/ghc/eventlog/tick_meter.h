/* Measures the interval between ticks. The runtime states it once, at start-up, so the log of a
 * forked child and one that was restarted do not have it. */
#ifndef FORMATS_GHC_EVENTLOG_TICK_METER_H
#define FORMATS_GHC_EVENTLOG_TICK_METER_H

#include <stddef.h>
#include <stdint.h>

enum { TICK_GAP_LIMIT = 1024 };

/* A zeroed meter has seen no tick. */
struct tick_meter {
    int64_t gaps[TICK_GAP_LIMIT]; /* between ticks with consecutive numbers */
    size_t gap_count;
    uint64_t next_tick; /* 0 before the first */
    int64_t last_time;
};

/* Every capability logs each tick, and only the first of them counts. */
void tick_meter_add(struct tick_meter *meter, uint64_t tick, int64_t nanoseconds);

/* The interval in nanoseconds, or 0 if there were too few ticks to tell. */
int64_t tick_meter_interval(const struct tick_meter *meter);

#endif
