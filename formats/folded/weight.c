#include "formats/folded/weight.h"

enum { MOST_DECIMALS = 9, LARGEST_EXPONENT = 400 };

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

bool weight_take_last(struct text *line, struct decimal *weight)
{
    size_t start = line->length;
    while (start > 0 && is_in_number(line->at[start - 1]))
        start--;
    struct text word = text_after(*line, start);
    if ((start > 0 && !is_blank(line->at[start - 1])) || !decimal_take(&word, weight) ||
        word.length || abs(weight->exponent) > LARGEST_EXPONENT)
        return false;
    *line = text_trim_right((struct text){line->at, start});
    return true;
}

struct text folded_without_weight(struct text line)
{
    struct decimal weight;
    weight_take_last(&line, &weight);
    return line;
}

/* Whether the weight and all before it fit in units of 10^-decimals, which are no coarser than
 * the present ones. */
static bool fits(const struct builder *builder, struct decimal weight, unsigned decimals,
                 int64_t *units)
{
    const uint64_t factor = power_of_ten(decimals - builder->metrics.at[0].decimals);
    uint64_t so_far;
    return decimal_scale(weight, (int)decimals, units) &&
           !__builtin_mul_overflow(builder->magnitude[0], factor, &so_far) &&
           so_far <= INT64_MAX - magnitude_of(*units);
}

bool weight_add(struct builder *builder, node_id node, struct decimal weight)
{
    struct metric *metric = &builder->metrics.at[0];
    int64_t units;
    const unsigned places = weight.exponent < 0 ? decimal_places(weight) : 0;
    while (metric->decimals < MIN(places, MOST_DECIMALS) &&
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
