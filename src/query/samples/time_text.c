#include "query/samples/time_text.h"

#include "base/arithmetic.h"

#include <inttypes.h>

/* "s" is last, as the other names end in it. */
static const struct time_unit {
    const char *name;
    unsigned exponent; /* it has 10^exponent nanoseconds */
} units[] = {{"ns", 0}, {"us", 3}, {"ms", 6}, {"s", 9}};

static bool parse_number(struct text digits, const char *unit, double *number)
{
    if (!text_ends(digits, unit))
        return false;

    digits.length -= strlen(unit);
    return text_to_double(text_trim(digits), number);
}

static bool parse_time(struct text text, struct time_range extent, int64_t *time)
{
    double number = 0;
    if (parse_number(text, "%", &number)) {
        const int64_t length = time_range_length(extent);
        *time = extent.start + share_of(length, number / 100);
        return number >= 0 && number <= 100;
    }

    for (size_t i = 0; i < LENGTH(units); i++)
        if (parse_number(text, units[i].name, &number))
            return round_to_integer(number * (double)power_of_ten(units[i].exponent), time);

    /* Zero is the same in any unit. */
    *time = 0;
    return text_is(text, "0");
}

static bool parse_end(struct text text, struct time_range extent, int64_t *time,
                      struct error *error)
{
    text = text_trim(text);
    if (text.length == 0 || parse_time(text, extent, time))
        return true;
    return fail(error, "'%.*s' is not a number with ns, us, ms, s or %%", TEXT_ARG(text));
}

bool time_range_parse(struct text text, struct time_range extent, struct time_range *range,
                      struct error *error)
{
    const char *dots = text_find(text, "..");
    if (!dots)
        return fail(error, "a range is written A..B, as in 1.5s..2s, ..500ms or 25%%..");

    *range = extent;
    return parse_end(text_between(text.at, dots), extent, &range->start, error) &&
           parse_end(text_between(dots + 2, text.at + text.length), extent, &range->end, error);
}

static const struct time_unit *unit_for(uint64_t size)
{
    const struct time_unit *unit = &units[LENGTH(units) - 1];
    while (size && size < power_of_ten(unit->exponent))
        unit--;
    return unit;
}

void time_add_exact(struct buffer *out, int64_t nanoseconds)
{
    const uint64_t size = magnitude_of(nanoseconds);
    const struct time_unit *unit = unit_for(size);
    const uint64_t one = power_of_ten(unit->exponent);
    buffer_printf(out, "%s%" PRIu64, nanoseconds < 0 ? "-" : "", size / one);
    if (size % one) {
        buffer_printf(out, ".%0*" PRIu64, (int)unit->exponent, size % one);
        while (*vec_last(out) == '0')
            out->count--;
    }
    buffer_add_string(out, unit->name);
}

void time_range_add_exact(struct buffer *out, struct time_range range)
{
    time_add_exact(out, range.start);
    buffer_add_string(out, "..");
    time_add_exact(out, range.end);
}

void time_add_rounded(struct buffer *out, int64_t nanoseconds, int64_t grain)
{
    const uint64_t size = magnitude_of(nanoseconds);
    const struct time_unit *unit = unit_for(size);
    unsigned dropped = size ? 0 : unit->exponent;
    while (dropped < unit->exponent && power_of_ten(dropped + 1) <= magnitude_of(grain))
        dropped++;

    const unsigned decimals = unit->exponent - dropped;
    const uint64_t digits = (size + power_of_ten(dropped) / 2) / power_of_ten(dropped);
    buffer_printf(out, "%s%" PRIu64, nanoseconds < 0 ? "-" : "", digits / power_of_ten(decimals));
    if (decimals)
        buffer_printf(out, ".%0*" PRIu64, (int)decimals, digits % power_of_ten(decimals));
    buffer_printf(out, " %s", unit->name);
}

void time_range_add_rounded(struct buffer *out, struct time_range range)
{
    /* As any other amount, a time has at least three digits. */
    const int64_t grain = MIN(time_range_length(range) / 10, range.end / 100);
    time_add_rounded(out, range.start, grain);
    buffer_add_string(out, "..");
    time_add_rounded(out, range.end, grain);
}

void time_range_add_readable(struct buffer *out, struct text written)
{
    const bool depends_on_run = text_find(written, "%") || text_starts(text_trim(written), "..") ||
                                text_ends(text_trim(written), "..");
    struct time_range range = {0};
    struct error error = {0};
    if (!depends_on_run && time_range_parse(written, (struct time_range){0}, &range, &error))
        time_range_add_rounded(out, range);
    else
        buffer_add(out, written);
    error_clear(&error);
}
