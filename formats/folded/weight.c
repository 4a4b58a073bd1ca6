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
    if (start > 0 && !is_blank(line->at[start - 1]))
        return false;

    struct text word = text_after(*line, start);
    if (!decimal_take(&word, weight) || word.length || abs(weight->exponent) > LARGEST_EXPONENT)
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

void weighted_tree_start(struct weighted_tree *tree, struct functions *functions)
{
    *tree = (struct weighted_tree){.metric = {.name = "weight", .unit = "count"}};
    builder_start(&tree->builder, functions, NULL);
    builder_add_metric(&tree->builder, &tree->metric);
}

/* Whether the weight and all before it fit in units of 10^-decimals, which are no coarser than
 * the present ones. */
static bool fits(const struct weighted_tree *tree, struct decimal weight, unsigned decimals,
                 int64_t *units)
{
    const uint64_t factor = power_of_ten(decimals - tree->metric.decimals);
    uint64_t so_far;
    return decimal_scale(weight, (int)decimals, units) &&
           !__builtin_mul_overflow(tree->magnitude, factor, &so_far) &&
           so_far <= INT64_MAX - magnitude_of(*units);
}

static void refine(struct weighted_tree *tree)
{
    builder_rescale(&tree->builder, 0, 10);
    tree->metric.decimals++;
    tree->magnitude *= 10;
}

static void coarsen(struct weighted_tree *tree)
{
    builder_coarsen(&tree->builder, 0, 10);
    tree->metric.decimals--;
    tree->magnitude = tree->magnitude / 10 + tree->weights; /* each may have been rounded up */
}

bool weighted_tree_add(struct weighted_tree *tree, node_id node, struct decimal weight)
{
    const struct metric *metric = &tree->metric;
    const unsigned places = weight.exponent < 0 ? MIN(decimal_places(weight), MOST_DECIMALS) : 0;
    int64_t units;

    /* Refining leaves a digit spare, so that the two loops cannot take turns. */
    while (metric->decimals < places && fits(tree, weight, metric->decimals + 2, &units))
        refine(tree);
    while (!fits(tree, weight, metric->decimals, &units)) {
        if (metric->decimals == 0)
            return false;
        coarsen(tree);
    }

    builder_add(&tree->builder, node, 0, units);
    tree->magnitude += magnitude_of(units);
    tree->weights++;
    return true;
}

struct profile *weighted_tree_finish(struct weighted_tree *tree, struct error *error)
{
    struct profile *profile = builder_finish(&tree->builder, error);
    if (profile) {
        profile->metrics.at[0] = tree->metric;
        profile->metrics.estimate = tree->estimate;
    }
    return profile;
}
