/* How a series of sizes goes: the straight line that best fits it, by least squares, and whether
 * it is still rising at its end. */
#ifndef BASE_TREND_H
#define BASE_TREND_H

#include <stdbool.h>
#include <stddef.h>

/* The times of the points, which several series may share. Set `length` in a zeroed one. */
struct trend_times {
    size_t length; /* of the whole series */
    size_t count;  /* so far */
    double first, since_first;
    double sum, squares;
};

/* The values of one series. It starts zeroed, and a value of 0 need not be added. */
struct trend_values {
    double sum, squares, products;
    double highest, near_end, at_end;
    size_t new_highs;
};

struct trend {
    double rise;       /* of the line, from the first time to the last; negative if it falls */
    double fit;        /* R squared: 1 if the points lie on the line, 0 if it explains nothing */
    bool keeps_rising; /* in several steps and to the end, so neither a jump nor a plateau */
};

/* Times come in order, each followed by the values at that time. */
void trend_add_time(struct trend_times *times, double time);
void trend_add_value(struct trend_values *values, const struct trend_times *times, double value);

struct trend trend_of(const struct trend_times *times, const struct trend_values *values);

#endif
