/* How a row's figures differ between the two sides of a comparison. */
#ifndef QUERY_COMPARE_CHANGE_H
#define QUERY_COMPARE_CHANGE_H

#include "query/rows/rows.h"
#include "units/change.h"

enum field { FIELD_TOTAL, FIELD_SELF, FIELD_NAME, FIELD_MODULE };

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

#endif
