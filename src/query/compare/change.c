#include "query/compare/change.h"

struct change rows_change(struct rows *rows, row_id row, metric_id metric, enum field field)
{
    const struct cost after = rows_cost(rows, row, metric);
    const struct cost before = rows->profile->compared
                                   ? rows_cost(rows, row, profile_baseline(rows->profile, metric))
                                   : (struct cost){0};
    return change_between(before, after, field);
}

struct change rows_presence(struct rows *rows, row_id row, struct change change)
{
    bool before = change.before != 0, after = change.after != 0;
    for (metric_id metric = 0; !(before && after) && metric < profile_metric_count(rows->profile);
         metric++) {
        before = before || rows_cost(rows, row, profile_baseline(rows->profile, metric)).weight;
        after = after || rows_cost(rows, row, metric).weight;
    }
    change.on_both_sides = before && after;
    return change;
}
