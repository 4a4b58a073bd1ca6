/* The straight line that best fits a series, by least squares. */
#ifndef BASE_TREND_H
#define BASE_TREND_H

/* Sums over the times of the points, which several series may share. Zeroed, there are none. */
struct trend_times {
    double count, sum, squares;
    double first, last;
};

/* Sums over the values of one series. A point whose value is 0 need not be added. */
struct trend_values {
    double sum, squares, products;
};

struct trend {
    double rise; /* of the line, from the first time to the last; negative if it falls */
    double fit;  /* R squared: 1 if the points lie on the line, 0 if it explains nothing */
};

/* Times come in order. Returns what to give trend_add_value() for this time. */
double trend_add_time(struct trend_times *times, double time);
void trend_add_value(struct trend_values *values, double time, double value);

struct trend trend_of(const struct trend_times *times, const struct trend_values *values);

#endif
