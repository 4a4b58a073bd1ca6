/* What it takes to tell a difference of two means from chance. */
#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include <stddef.h>

/* The unbiased estimate, for two values or more. It is exactly 0 if they are all alike. */
double sample_variance(const double *values, size_t count);

/* The value that the size of Student's t exceeds with probability `alpha`, which is in (0, 0.5].
 * The degrees of freedom are at least 1, and need not be whole. */
double student_critical_value(double degrees, double alpha);

/* One of the independent terms that the variance of a difference is the sum of. */
struct variance_term {
    double variance;
    double degrees; /* of freedom of that estimate; INFINITY if it is known */
};

/* Half the width of Welch's confidence interval, at the level 1 - alpha. */
double welch_margin(struct variance_term one, struct variance_term other, double alpha);

#endif
