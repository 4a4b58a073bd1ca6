#include "query/rows/order.h"

#include "base/arithmetic.h"
#include "base/sort.h"

#include <math.h>

struct order order_for_view(const struct profile *profile, enum view view, metric_id metric)
{
    return (struct order){.field = view == VIEW_FLAT ? FIELD_SELF : FIELD_TOTAL,
                          .side = profile->compared ? SIDE_CHANGE : SIDE_AFTER,
                          .metric = metric};
}

int64_t comparison_magnitude(const struct profile *profile, metric_id metric)
{
    const int64_t after = profile_magnitude(profile, metric);
    const int64_t before =
        profile->compared ? profile_magnitude(profile, profile_baseline(profile, metric)) : 0;
    return MAX(after, before);
}

static uint64_t least_weight(const struct profile *whole, metric_id metric, double percent)
{
    const double least = (double)comparison_magnitude(whole, metric) * percent / 100;
    return (uint64_t)ceil(least * (1 - 1e-12));
}

struct threshold threshold_at(const struct profile *whole, metric_id metric,
                              const struct order *order, double percent)
{
    return (struct threshold){metric, least_weight(whole, metric, percent),
                              least_weight(whole, order->metric, percent)};
}

static uint64_t size_of(struct rows *rows, row_id row, const struct order *order)
{
    const struct change change = rows_change(rows, row, order->metric, order->field);
    if (order->side == SIDE_RATIO && change.before == 0)
        return change.after ? UINT64_MAX : 1 << 20;
    if (order->side == SIDE_RATIO)
        return (uint64_t)fmin(fabs(ratio_of(change.after, change.before)) * (1 << 20), 0x1p63);
    return magnitude_of(order->side == SIDE_AFTER    ? change.after
                        : order->side == SIDE_BEFORE ? change.before
                                                     : change_amount(change));
}

/* Equal figures are told apart by what lies below their rows. */
static void sort_by_cost(struct rows *rows, const struct order *order, row_id *list, size_t count)
{
    struct keyed few[32];
    struct keyed *items = count <= LENGTH(few) ? few : memory_alloc(count, sizeof *items);
    const uint64_t flip = order->reversed ? 0 : UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        items[i] = (struct keyed){rows_weight(rows, list[i], order->metric) ^ flip, list[i]};
    sort_keyed(items, count);
    if (order->field != FIELD_TOTAL || order->side != SIDE_AFTER || rows->profile->compared ||
        rows->profile->negative || rows->profile->metrics.at[order->metric].kind == METRIC_COUNT) {
        for (size_t i = 0; i < count; i++)
            items[i].key = size_of(rows, items[i].id, order) ^ flip;
        sort_keyed(items, count);
    }
    for (size_t i = 0; i < count; i++)
        list[i] = items[i].id;
    if (items != few)
        free(items);
}

static void sort_by_name(struct rows *rows, const struct order *order, row_id *list, size_t count)
{
    struct functions *functions = rows->profile->functions;
    struct named *items = memory_alloc(count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const function_id function = rows_function(rows, list[i]);
        const struct text label = function_label(functions, function);
        const struct text module = function_at(functions, function)->module;
        items[i] = order->field == FIELD_NAME ? (struct named){label, module, list[i]}
                                              : (struct named){module, label, list[i]};
    }
    sort_named(items, count);
    for (size_t i = 0; i < count; i++)
        list[i] = items[order->reversed ? count - 1 - i : i].id;
    free(items);
}

void rows_sort(struct rows *rows, const struct order *order, row_id *list, size_t count)
{
    if (count > 1 && (order->field == FIELD_NAME || order->field == FIELD_MODULE))
        sort_by_name(rows, order, list, count);
    else if (count > 1)
        sort_by_cost(rows, order, list, count);
}

static bool reaches(struct rows *rows, row_id row, const struct order *order,
                    const struct threshold *threshold)
{
    return rows_weight(rows, row, threshold->metric) >= threshold->least ||
           (order->metric != threshold->metric &&
            rows_weight(rows, row, order->metric) >= threshold->least_in_order);
}

size_t rows_list(struct rows *rows, row_id parent, const struct order *order,
                 const struct threshold *threshold, id_vec *out)
{
    const size_t first = out->count;
    rows_children(rows, parent, out);
    size_t listed = threshold->least ? first : out->count;
    for (size_t i = listed; i < out->count; i++) {
        const row_id row = out->at[i];
        if (reaches(rows, row, order, threshold)) {
            out->at[i] = out->at[listed];
            out->at[listed++] = row;
        }
    }
    if (listed > first)
        rows_sort(rows, order, out->at + first, listed - first);
    return listed - first;
}
