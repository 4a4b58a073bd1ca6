#include "base/statistics.h"

#include <assert.h>
#include <math.h>

/* Beyond this, Student's distribution is the normal one to four digits. */
#define MOST_DEGREES 1e5

double sample_variance(const double *values, size_t count)
{
    assert(count >= 2);

    /* Welford's update loses no digits where the values are large and close together. */
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double deviation = values[i] - mean;
        mean += deviation / (double)(i + 1);
        squares += deviation * (values[i] - mean);
    }
    return squares / (double)(count - 1);
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. It
 * converges quickly for x below (a + 1) / (a + b + 2). */
static double beta_fraction(double a, double b, double x)
{
    enum { MOST_TERMS = 2000 };
    double value = 1, numerators = 1, denominators = 0;
    for (int index = 1; index < MOST_TERMS; index++) {
        const double m = floor(index / 2.0);
        const double above = index % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        const double term = above * x / ((a + index - 1) * (a + index));

        denominators = 1 / (1 + term * denominators);
        numerators = 1 + term / numerators;
        const double step = numerators * denominators;
        value *= step;
        if (fabs(step - 1) < 1e-11)
            break;
    }
    return 1 / value;
}

struct tail {
    double probability; /* that the size of t exceeds the value */
    double elasticity;  /* how quickly the probability's logarithm falls with the value's */
};

/* `log_beta` is that of (degrees / 2, 1 / 2). */
static struct tail tail_beyond(double value, double degrees, double log_beta)
{
    const double a = degrees / 2, b = 0.5;
    const double x = degrees / (degrees + value * value);
    const double rest = value * value / (degrees + value * value);
    const double kernel = exp(a * log(x) + b * log(rest) - log_beta);

    double probability;
    if (x < (a + 1) / (a + b + 2))
        probability = kernel / a * beta_fraction(a, b, x);
    else
        probability = 1 - kernel / b * beta_fraction(b, a, rest);
    return (struct tail){probability, 2 * kernel / probability};
}

double student_critical_value(double degrees, double alpha)
{
    enum { MOST_STEPS = 50 };
    assert(degrees >= 1 && alpha > 0 && alpha <= 0.5);
    degrees = fmin(degrees, MOST_DEGREES);
    const double log_beta = lgamma(degrees / 2) + lgamma(0.5) - lgamma(degrees / 2 + 0.5);

    /* Newton's method on the logarithms, where the tail is concave and all but straight. It starts
     * a little above the normal distribution's value. */
    double value = sqrt(-2 * log(alpha));
    for (int i = 0; i < MOST_STEPS; i++) {
        const struct tail tail = tail_beyond(value, degrees, log_beta);
        const double step = log(tail.probability / alpha) / tail.elasticity;
        value *= exp(step);
        if (fabs(step) < 1e-5)
            break;
    }
    return value;
}

double welch_margin(struct variance_term one, struct variance_term other, double alpha)
{
    const double variance = one.variance + other.variance;
    if (variance <= 0)
        return 0;

    /* The Welch-Satterthwaite equation. */
    const double share = one.variance / variance;
    const double inverse = share * share / one.degrees + (1 - share) * (1 - share) / other.degrees;
    const double degrees = 1 / fmax(inverse, 1 / MOST_DEGREES);
    return student_critical_value(fmax(degrees, 1), alpha) * sqrt(variance);
}
