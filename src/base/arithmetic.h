/* Integer arithmetic that neither overflows nor loses digits. */
#ifndef BASE_ARITHMETIC_H
#define BASE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* For an exponent up to 19. */
static inline uint64_t power_of_ten(unsigned exponent)
{
    static const uint64_t powers[] = {1U,
                                      10U,
                                      100U,
                                      1000U,
                                      10000U,
                                      100000U,
                                      1000000U,
                                      10000000U,
                                      100000000U,
                                      1000000000U,
                                      10000000000U,
                                      100000000000U,
                                      1000000000000U,
                                      10000000000000U,
                                      100000000000000U,
                                      1000000000000000U,
                                      10000000000000000U,
                                      100000000000000000U,
                                      1000000000000000000U,
                                      10000000000000000000U};
    return powers[exponent];
}

static inline int64_t saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum) || sum == INT64_MIN)
        return a < 0 ? -INT64_MAX : INT64_MAX;
    return sum;
}

static inline int64_t saturating_multiply(int64_t a, int64_t b)
{
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product) || product == INT64_MIN)
        return (a < 0) != (b < 0) ? -INT64_MAX : INT64_MAX;
    return product;
}

/* The nearest integer. False if there is none in 64 bits. */
static inline bool round_to_integer(double value, int64_t *rounded)
{
    if (!(value > -0x1p63 && value < 0x1p63))
        return false;
    const int64_t whole = (int64_t)value;
    const double rest = value - (double)whole;
    *rounded = whole + (rest >= 0.5) - (rest <= -0.5);
    return true;
}

/* `value` times a `share` between 0 and 1, rounded. A whole share keeps every digit. */
static inline int64_t share_of(int64_t value, double share)
{
    int64_t part = value;
    if (share < 1)
        round_to_integer((double)value * (share > 0 ? share : 0), &part);
    return part;
}

static inline double ratio_of(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

/* An amount that is being shared out by weights, none of which is negative. */
struct sharing {
    int64_t amount_left, weight_left;
};

/* Each takes its share of what is left, so that the shares add up exactly. */
static inline int64_t sharing_take(struct sharing *sharing, int64_t weight)
{
    const int64_t share = share_of(sharing->amount_left, ratio_of(weight, sharing->weight_left));
    sharing->amount_left -= share;
    sharing->weight_left -= weight;
    return share;
}

#endif
