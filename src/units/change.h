/* A figure on the two sides of a comparison, and how its change is spelled. */
#ifndef UNITS_CHANGE_H
#define UNITS_CHANGE_H

#include "base/arithmetic.h"
#include "base/buffer.h"
#include "model/profile.h"

/* `before` is 0 outside a comparison. */
struct change {
    int64_t before, after;
    bool on_both_sides; /* even if this figure is 0 on one of them */
    double margin; /* what chance could explain; 0 until query/compare/noise.h has worked it out */
};

static inline struct change change_of(int64_t before, int64_t after)
{
    return (struct change){.before = before, .after = after};
}

static inline int64_t change_amount(struct change change)
{
    return saturating_add(change.after, -change.before);
}

/* Whether there is a difference, and it is within the margin. */
bool change_is_noise(struct change change);

/* Writes "new", "gone", "=" or a ratio such as "1.25x". */
void change_add_ratio(struct buffer *out, struct change change);

/* Writes the difference with its sign. */
void change_add_amount(struct buffer *out, const struct metric *metric, struct change change);

/* Writes the margin, led by `plus_minus`. Nothing if it is 0. */
void change_add_margin(struct buffer *out, const struct metric *metric, struct change change,
                       const char *plus_minus);

/* Writes how many runs a comparison has, as in "5 runs vs 4"; the baseline's come first. */
void sides_add_runs(struct buffer *out, const struct profile *comparison);

#endif
