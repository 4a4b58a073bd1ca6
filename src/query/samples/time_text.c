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
        const int64_t length = saturating_add(extent.end, -extent.start);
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

void time_add_exact(struct buffer *out, int64_t nanoseconds)
{
    const uint64_t size = magnitude_of(nanoseconds);
    const struct time_unit *unit = &units[LENGTH(units) - 1];
    while (size && size < power_of_ten(unit->exponent))
        unit--;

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
