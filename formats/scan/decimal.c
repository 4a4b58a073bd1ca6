#include "formats/scan/decimal.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <math.h>

/* Far beyond what 64 bits can hold either way, and far from overflowing an int. */
enum { EXPONENT_LIMIT = 1000, MOST_DIGITS = 19 };

/* Removes a run of digits, and appends to `*digits` as many as fit. Returns how many those were. */
static size_t append_digits(struct text *text, int64_t *digits)
{
    size_t fitted = 0;
    for (; fitted < text->length && is_digit(text->at[fitted]); fitted++) {
        int64_t longer;
        if (__builtin_mul_overflow(*digits, 10, &longer) ||
            __builtin_add_overflow(longer, text->at[fitted] - '0', &longer))
            break;
        *digits = longer;
    }
    *text = text_after(*text, fitted);
    return fitted;
}

static size_t drop_digits(struct text *text)
{
    size_t count = 0;
    while (count < text->length && is_digit(text->at[count]))
        count++;
    *text = text_after(*text, count);
    return count;
}

bool decimal_take(struct text *text, struct decimal *number)
{
    const bool negative = text_take(text, "-");
    int64_t digits = 0;
    const size_t whole = append_digits(text, &digits);
    const size_t dropped = drop_digits(text);
    size_t places = 0;
    if (text_take(text, ".")) {
        if (dropped == 0)
            places = append_digits(text, &digits);
        drop_digits(text);
    }
    if (whole + places == 0)
        return false;

    int64_t written = 0;
    if (text_take(text, "e") || text_take(text, "E")) {
        text_take(text, "+");
        if (!text_take_integer(text, &written))
            return false;
    }

    const int64_t exponent = saturating_add(written, (int64_t)dropped - (int64_t)places);
    number->digits = negative ? -digits : digits;
    number->exponent = (int)MAX(MIN(exponent, EXPONENT_LIMIT), -EXPONENT_LIMIT);
    return true;
}

unsigned decimal_places(struct decimal number)
{
    for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
        number.digits /= 10;
    return number.exponent < 0 ? (unsigned)-number.exponent : 0;
}

bool decimal_scale(struct decimal number, int shift, int64_t *scaled)
{
    const int exponent = number.exponent + shift;
    if (number.digits == 0 || exponent < -MOST_DIGITS) {
        *scaled = 0;
        return true;
    }

    if (exponent >= 0)
        return exponent < MOST_DIGITS &&
               !__builtin_mul_overflow(number.digits, (int64_t)power_of_ten((unsigned)exponent),
                                       scaled);

    const uint64_t divisor = power_of_ten((unsigned)-exponent);
    const int64_t magnitude = (int64_t)((magnitude_of(number.digits) + divisor / 2) / divisor);
    *scaled = number.digits < 0 ? -magnitude : magnitude;
    return true;
}

double decimal_to_double(struct decimal number)
{
    const double digits = (double)number.digits;
    return number.exponent ? digits * pow(10, number.exponent) : digits;
}
