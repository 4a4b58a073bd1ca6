#include "query/rows/order.h"

#include "base/arithmetic.h"
#include "base/progress.h"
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
    if (!profile->compared)
        return after;

    const int64_t before = profile_magnitude(profile, profile_baseline(profile, metric));
    return MAX(after, before);
}

/* The margin keeps a row of exactly that share from being lost to rounding. */
static uint64_t least_weight(const struct profile *whole, metric_id metric, double percent)
{
    const double least = (double)comparison_magnitude(whole, metric) * percent / 100;
    return (uint64_t)ceil(least * (1 - 1e-12));
}

struct threshold threshold_at(const struct profile *whole, metric_id metric,
                              const struct order *order, double percent)
{
    return (struct threshold){.metric = metric,
                              .least = least_weight(whole, metric, percent),
                              .least_in_order = least_weight(whole, order->metric, percent)};
}

/* The ratio in fixed point. What grew from nothing comes first, and 0 to 0 counts as unchanged. */
static uint64_t ratio_key(struct change change)
{
    enum { ONE = 1 << 20 };
    if (change.before == 0)
        return change.after ? UINT64_MAX : ONE;
    return (uint64_t)fmin(fabs(ratio_of(change.after, change.before)) * ONE, 0x1p63);
}

static uint64_t sort_key(struct rows *rows, row_id row, const struct order *order)
{
    const struct change change = rows_change(rows, row, order->metric, order->field);
    switch (order->side) {
    case SIDE_AFTER:
        return magnitude_of(change.after);
    case SIDE_BEFORE:
        return magnitude_of(change.before);
    case SIDE_RATIO:
        return ratio_key(change);
    default:
        return magnitude_of(change_amount(change));
    }
}

static bool key_is_weight(const struct profile *profile, const struct order *order)
{
    return order->field == FIELD_TOTAL && order->side == SIDE_AFTER && !profile->compared &&
           !profile->negative && profile->metrics.at[order->metric].kind != METRIC_COUNT;
}

/* The sort is stable, so sorting by weight first settles the order of rows with equal figures. */
static void sort_by_cost(struct rows *rows, const struct order *order, row_id *list, size_t count)
{
    struct keyed few[32];
    struct keyed *items = count <= LENGTH(few) ? few : memory_alloc(count, sizeof *items);

    /* sort_keyed() puts the smallest first, and flipping every bit turns that round. */
    const uint64_t flip = order->reversed ? 0 : UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        items[i] = (struct keyed){rows_weight(rows, list[i], order->metric) ^ flip, list[i]};
    sort_keyed(items, count);

    if (!key_is_weight(rows->profile, order)) {
        for (size_t i = 0; i < count; i++)
            items[i].key = sort_key(rows, items[i].id, order) ^ flip;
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
        progress_step(i, 0); /* demangling is slow, but its results are kept */
        const function_id function = rows_function(rows, list[i]);
        const struct text label = function_label(functions, function);
        const struct text module = function_at(functions, function)->module;
        if (order->field == FIELD_NAME)
            items[i] = (struct named){label, module, list[i]};
        else
            items[i] = (struct named){module, label, list[i]};
    }

    rows->is_spoiled |= !sort_named(items, count);
    for (size_t i = 0; i < count; i++)
        list[i] = items[order->reversed ? count - 1 - i : i].id;
    free(items);
}

void rows_sort(struct rows *rows, const struct order *order, row_id *list, size_t count)
{
    if (count < 2)
        return;

    if (order->field == FIELD_NAME || order->field == FIELD_MODULE)
        sort_by_name(rows, order, list, count);
    else
        sort_by_cost(rows, order, list, count);
}

static bool reaches(struct rows *rows, row_id row, const struct order *order,
                    const struct threshold *threshold)
{
    if (threshold->only_growth &&
        change_amount(rows_change(rows, row, threshold->metric, order->field)) <= 0)
        return false;

    return rows_weight(rows, row, threshold->metric) >= threshold->least ||
           (order->metric != threshold->metric &&
            rows_weight(rows, row, order->metric) >= threshold->least_in_order);
}

size_t rows_choose(struct rows *rows, const struct order *order, const struct threshold *threshold,
                   row_id *list, size_t count)
{
    /* Those that reach the threshold move to the front. Without one, all are there already. */
    size_t chosen = threshold->least || threshold->only_growth ? 0 : count;
    for (size_t i = chosen; i < count; i++) {
        const row_id row = list[i];
        if (reaches(rows, row, order, threshold)) {
            list[i] = list[chosen];
            list[chosen++] = row;
        }
    }

    rows_sort(rows, order, list, chosen);
    return chosen;
}

void rows_restore_order(row_id *list, size_t count)
{
    struct keyed *items = memory_alloc(count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (struct keyed){list[i], list[i]};
    sort_keyed(items, count);

    for (size_t i = 0; i < count; i++)
        list[i] = items[i].id;
    free(items);
}

size_t rows_list(struct rows *rows, row_id parent, const struct order *order,
                 const struct threshold *threshold, id_vec *out)
{
    const size_t first = out->count;
    rows_children(rows, parent, out);
    if (out->count == first)
        return 0;
    return rows_choose(rows, order, threshold, out->at + first, out->count - first);
}
