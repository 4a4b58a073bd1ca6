/* Shares each of many amounts among the same many parts, where to give every part its share of
 * every amount would take their product in time and in arcs. The amounts fill the parts in turn:
 *
 *     amounts   | a           | b   | c                 |
 *     parts     | x     | y             | z             |      a: x y     b: y     c: y z
 *
 * Each amount and each part still has the sum that it would have had. */
#ifndef QUERY_GRAPH_STAIRS_H
#define QUERY_GRAPH_STAIRS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* How many pairs of a caller and a callee the hidden functions have. Zeroed, it is empty. */
struct pair_census {
    uint64_t
        by_size[64]; /* at n, the sum over those that have from 2^n pairs to under twice that */
};

static inline void pair_census_add(struct pair_census *census, uint64_t pairs)
{
    census->by_size[63 - __builtin_clzll(pairs | 1)] += pairs;
}

/* The most pairs that a function may have, for each to be worked out. The rest get stairs. */
static inline uint64_t pair_census_limit(const struct pair_census *census)
{
    enum { BUDGET = 1 << 20, ALWAYS_AFFORDABLE = 6 };
    uint64_t sum = 0;
    for (unsigned size = 0; size < 64; size++) {
        sum += census->by_size[size];
        if (sum > BUDGET && size >= ALWAYS_AFFORDABLE)
            return (UINT64_C(1) << size) - 1;
    }
    return UINT64_MAX;
}

/* Starts with the first two set, and the rest zero. */
struct stairs {
    double amounts, weights; /* the sums of their sizes */
    size_t part;             /* the one that is being filled */
    double filled;
};

/* Gives what it can of `*left` to the current part, which has this `weight`, and moves on if that
 * fills the part. What it returns stands in for an amount times a weight. */
static inline double stairs_take(struct stairs *stairs, double *left, double weight)
{
    const double size = weight == 0 ? 0 : stairs->amounts * fabs(weight) / stairs->weights;
    const double room = fmax(size - stairs->filled, 0);
    const double taken = copysign(fmin(fabs(*left), room), *left);
    *left -= taken;

    stairs->filled += fabs(taken);
    if (fabs(taken) == room) {
        stairs->part++;
        stairs->filled = 0;
    }
    return taken * copysign(stairs->weights, weight);
}

#endif
