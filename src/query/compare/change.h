/* How a figure differs between the two sides of a comparison. */
#ifndef QUERY_COMPARE_CHANGE_H
#define QUERY_COMPARE_CHANGE_H

#include "query/rows/rows.h"

enum field { FIELD_TOTAL, FIELD_SELF, FIELD_NAME, FIELD_MODULE };

/* A row's self or total cost on both sides; `before` is 0 outside a comparison. */
struct change {
    int64_t before, after;
    bool on_both_sides; /* even if this figure is 0 on one of them */
};

static inline struct change change_of(int64_t before, int64_t after)
{
    return (struct change){before, after, false};
}

static inline struct change change_between(struct cost before, struct cost after, enum field field)
{
    return field == FIELD_SELF ? change_of(before.self, after.self)
                               : change_of(before.total, after.total);
}

static inline bool field_is_estimated(enum field field, enum accuracy accuracy)
{
    return accuracy > (field == FIELD_SELF ? ACCURACY_TOTALS_ESTIMATED : ACCURACY_EXACT);
}

struct change rows_change(struct rows *rows, row_id row, metric_id metric, enum field field);
/* Fills in `on_both_sides`, going by every metric. */
struct change rows_presence(struct rows *rows, row_id row, struct change change);
int64_t change_amount(struct change change);

/* Whether sampling alone could well explain the difference (two standard deviations). */
bool change_is_noise(const struct profile *profile, metric_id metric, struct change change);

/* Writes "new", "gone", "=" or a ratio such as "1.25x". */
void change_add_ratio(struct buffer *out, struct change change);

/* Writes the difference with its sign. */
void change_add_amount(struct buffer *out, const struct metric *metric, struct change change);

#endif
