#include "formats/folded/weight.h"

enum { MOST_DECIMALS = 9, MOST_DIGITS = 18, LARGEST_EXPONENT = 400 };

/* Digits that 64 bits cannot hold only move the point. False if there is no digit. */
static bool take_digits(struct text *text, bool after_point, struct weight *weight)
{
    const char *start = text->at;
    for (; text->length && is_digit(*text->at); *text = text_after(*text, 1)) {
        const int digit = *text->at - '0';
        const bool fits = weight->digits <= (INT64_MAX - digit) / 10;
        if (fits)
            weight->digits = weight->digits * 10 + digit;
        weight->exponent += !fits - after_point;
    }
    return text->at != start;
}

static bool take_exponent(struct text *text, struct weight *weight)
{
    int64_t exponent;
    text_take(text, "+");
    if (!text_take_integer(text, &exponent) || magnitude_of(exponent) > LARGEST_EXPONENT)
        return false;
    weight->exponent += (int)exponent;
    return true;
}

static bool parse(struct text word, struct weight *weight)
{
    *weight = (struct weight){0};
    const bool negative = text_take(&word, "-");
    const bool has_whole = take_digits(&word, false, weight);
    const bool has_fraction = text_take(&word, ".") && take_digits(&word, true, weight);
    if ((text_take(&word, "e") || text_take(&word, "E")) && !take_exponent(&word, weight))
        return false;
    for (; weight->exponent < 0 && weight->digits % 10 == 0; weight->exponent++)
        weight->digits /= 10;
    if (negative)
        weight->digits = -weight->digits;
    return (has_whole || has_fraction) && word.length == 0;
}

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

bool weight_take_last(struct text *line, struct weight *weight)
{
    size_t start = line->length;
    while (start > 0 && is_in_number(line->at[start - 1]))
        start--;
    if ((start > 0 && !is_blank(line->at[start - 1])) || !parse(text_after(*line, start), weight))
        return false;
    *line = text_trim_right((struct text){line->at, start});
    return true;
}

bool weight_in_units(struct weight weight, unsigned decimals, int64_t *units)
{
    const int shift = weight.exponent + (int)decimals;
    *units = 0;
    if (abs(shift) > MOST_DIGITS)
        return shift < 0 || weight.digits == 0;
    const int64_t scale = (int64_t)power_of_ten((unsigned)abs(shift));
    if (shift >= 0)
        return !__builtin_mul_overflow(weight.digits, scale, units);
    *units = weight.digits / scale + weight.digits % scale * 2 / scale;
    return true;
}

/* Whether the weight and all before it fit in units of 10^-decimals, which are no coarser than
 * the present ones. */
static bool fits(const struct builder *builder, struct weight weight, unsigned decimals,
                 int64_t *units)
{
    const uint64_t factor = power_of_ten(decimals - builder->metrics.at[0].decimals);
    uint64_t so_far;
    return weight_in_units(weight, decimals, units) &&
           !__builtin_mul_overflow(builder->magnitude[0], factor, &so_far) &&
           so_far <= INT64_MAX - magnitude_of(*units);
}

bool weight_add(struct builder *builder, node_id node, struct weight weight)
{
    struct metric *metric = &builder->metrics.at[0];
    int64_t units;
    while ((int)metric->decimals < MIN(-weight.exponent, MOST_DECIMALS) &&
           fits(builder, weight, metric->decimals + 2, &units)) {
        builder_rescale(builder, 0, 10);
        metric->decimals++;
    }
    /* Refining leaves a digit spare, so that the two loops cannot take turns. */
    while (!fits(builder, weight, metric->decimals, &units)) {
        if (metric->decimals == 0)
            return false;
        builder_coarsen(builder, 0, 10);
        metric->decimals--;
    }
    builder_add(builder, node, 0, units);
    return true;
}
