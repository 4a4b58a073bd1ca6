#include "units/amount.h"

#include "base/arithmetic.h"

#include <math.h>

const struct metric plain_count = {.name = "count", .unit = "count"};
const struct metric plain_bytes = {.name = "bytes", .unit = "bytes"};
const struct metric plain_nanoseconds = {.name = "time", .unit = "nanoseconds", .nanoseconds = 1};

/* Writes a non-negative value with exactly `decimals` digits after the point. */
static void add_rounded(struct buffer *out, double value, unsigned decimals)
{
    const uint64_t scale = power_of_ten(decimals);
    int64_t scaled;
    if (!round_to_integer(value * (double)scale, &scaled)) {
        buffer_printf(out, "%.3g", value);
        return;
    }
    buffer_add_unsigned(out, (uint64_t)scaled / scale);
    if (decimals)
        buffer_add_byte(out, '.');
    while (decimals--)
        buffer_add_byte(out, (char)('0' + (uint64_t)scaled / power_of_ten(decimals) % 10));
}

/* `grain` is the smallest step of the value: digits below it would be made up. */
static void add_scaled(struct buffer *out, double value, double grain, const char *const *suffix)
{
    for (; value >= 999.5 && suffix[1]; suffix++) {
        value /= 1000;
        grain /= 1000;
    }
    const unsigned significant = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
    const unsigned known = grain > 0.99 ? 0 : grain > 0.099 ? 1 : grain > 0.0099 ? 2 : 3;
    if (value > 0 && value < 0.01)
        buffer_printf(out, "%.2g", value);
    else
        add_rounded(out, value, value > 0 ? MIN(significant, known) : 0);
    buffer_add_string(out, *suffix);
}

void amount_add(struct buffer *out, const struct metric *metric, int64_t value)
{
    static const char *const times[] = {" ns", " us", " ms", " s", NULL};
    static const char *const sizes[] = {" B", " kB", " MB", " GB", " TB", " PB", " EB", NULL};
    static const char *const counts[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    double grain = metric->decimals ? 1 / (double)power_of_ten(metric->decimals) : 1;
    const char *const *suffixes = counts;
    if (metric->nanoseconds) {
        grain *= (double)metric->nanoseconds;
        suffixes = value ? times : times + 3;
    } else if (strcmp(metric->unit, "bytes") == 0) {
        suffixes = sizes;
    }
    if (value < 0)
        buffer_add_byte(out, '-');
    add_scaled(out, (double)magnitude_of(value) * grain, grain, suffixes);
}

void amount_add_grouped(struct buffer *out, uint64_t value)
{
    unsigned groups = 0;
    while (groups < 6 && value >= power_of_ten(3 * groups + 3))
        groups++;
    buffer_add_unsigned(out, value / power_of_ten(3 * groups));
    while (groups--)
        buffer_printf(out, ",%03u", (unsigned)(value / power_of_ten(3 * groups) % 1000));
}

void amount_add_share(struct buffer *out, int64_t part, int64_t whole)
{
    const double percent = 100 * ratio_of(part, whole);
    if (percent <= -0.05)
        buffer_add_byte(out, '-');
    /* An exact half goes to the even digit, as in the profilers' own printf. */
    add_rounded(out, rint(fabs(percent) * 10) / 10, 1);
}
