/* A figure on the two sides of a comparison, and how its change is spelled. */
#ifndef UNITS_CHANGE_H
#define UNITS_CHANGE_H

#include "base/buffer.h"
#include "model/profile.h"

/* `before` is 0 outside a comparison. */
struct change {
    int64_t before, after;
    bool on_both_sides; /* even if this figure is 0 on one of them */
};

static inline struct change change_of(int64_t before, int64_t after)
{
    return (struct change){before, after, false};
}

int64_t change_amount(struct change change);

/* Whether sampling alone could well explain the difference (two standard deviations). */
bool change_is_noise(const struct profile *profile, metric_id metric, struct change change);

/* Writes "new", "gone", "=" or a ratio such as "1.25x". */
void change_add_ratio(struct buffer *out, struct change change);

/* Writes the difference with its sign. */
void change_add_amount(struct buffer *out, const struct metric *metric, struct change change);

#endif
