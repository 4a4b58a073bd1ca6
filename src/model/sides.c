#include "model/sides.h"

#include "base/arithmetic.h"

#include <assert.h>
#include <math.h>

struct run_set *run_set_create(size_t count)
{
    struct run_set *runs = memory_zeroed(1, sizeof *runs + count * sizeof(struct profile *));
    runs->references = 1;
    runs->count = count;
    return runs;
}

struct run_set *run_set_retain(struct run_set *runs)
{
    if (runs)
        runs->references++;
    return runs;
}

void run_set_release(struct run_set *runs)
{
    if (!runs || --runs->references)
        return;

    for (size_t i = 0; i < runs->count; i++)
        profile_release(runs->at[i]);
    free(runs);
}

struct sides *sides_retain(struct sides *sides)
{
    if (sides)
        sides->references++;
    return sides;
}

void sides_release(struct sides *sides)
{
    if (!sides || --sides->references)
        return;

    run_set_release(sides->after.runs);
    run_set_release(sides->before.runs);
    free(sides->after.metrics);
    free(sides->before.metrics);
    free(sides);
}

int64_t fraction_of(int64_t value, struct fraction fraction)
{
    assert(fraction.numerator >= 0 && fraction.denominator > 0);

    /* Only the remainder goes through floating point, and it gives less than the numerator. */
    const int64_t quotient = value / fraction.denominator;
    const long double remainder = (long double)(value % fraction.denominator);
    const long double rest =
        remainder * (long double)fraction.numerator / (long double)fraction.denominator;
    return saturating_add(saturating_multiply(quotient, fraction.numerator), llroundl(rest));
}

int64_t profile_weigh(const struct profile *profile, metric_id column, int64_t sum)
{
    if (!profile->sides)
        return sum;
    return metric_round(&profile->metrics.at[column],
                        fraction_of(sum, profile->sides->weight[column]));
}
