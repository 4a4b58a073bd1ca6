#include "query/rows/locate.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "query/rows/order.h"

/* Rows that are made as they are visited can number millions, and most are of no account. */
enum { MOST_MADE_ROWS = 200000 };

struct best {
    row_id row;
    uint64_t size;
};

static void offer(struct best *best, row_id row, uint64_t size)
{
    if (best->row == ROW_ROOT || size > best->size)
        *best = (struct best){row, size};
}

/* Offers the matching children, and leaves the others on `pending` with the heaviest on top. */
static void offer_children(struct rows *rows, row_id parent, metric_id metric, struct best *best,
                           id_vec *pending)
{
    size_t kept = pending->count;
    struct best heaviest = {ROW_ROOT, 0};
    rows_children(rows, parent, pending);
    for (size_t i = kept; i < pending->count; i++) {
        const row_id child = pending->at[i];
        if (rows->matches[rows_function(rows, child)]) {
            offer(best, child, rows_weight(rows, child, metric));
        } else if (rows->view != VIEW_FLAT) {
            offer(&heaviest, (row_id)kept, rows_weight(rows, child, metric));
            pending->at[kept++] = child;
        }
    }
    pending->count = kept;
    if (heaviest.row != ROW_ROOT) {
        const row_id top = pending->at[heaviest.row];
        pending->at[heaviest.row] = *vec_last(pending);
        *vec_last(pending) = top;
    }
}

row_id locate_match(struct rows *rows, metric_id metric)
{
    const bool rows_are_made = rows->class->forget != NULL;
    struct best best = {ROW_ROOT, 0};
    id_vec pending = {0};
    offer_children(rows, ROW_ROOT, metric, &best, &pending);
    const bool settled = rows->view != VIEW_TREE && best.row != ROW_ROOT;
    for (size_t visited = 0; !settled && pending.count && progress_step(visited, 0); visited++) {
        const row_id row = pending.at[--pending.count];
        if (rows_are_made && visited > MOST_MADE_ROWS)
            break;
        if ((best.row == ROW_ROOT || rows_weight(rows, row, metric) > best.size) &&
            rows_may_lead_to_match(rows, row))
            offer_children(rows, row, metric, &best, &pending);
    }
    vec_free(&pending);
    return best.row;
}

static bool is_builtin(const struct rows *rows, row_id row)
{
    return function_at(rows->profile->functions, rows_function(rows, row))->flags &
           FUNCTION_BUILTIN;
}

/* Outside a comparison the change is the cost itself. */
static uint64_t own_heat(struct rows *rows, row_id row, metric_id metric)
{
    return magnitude_of(change_amount(rows_change(rows, row, metric, FIELD_SELF)));
}

static uint64_t heat(struct rows *rows, row_id row, metric_id metric)
{
    if (!rows->profile->compared)
        return rows_weight(rows, row, metric);
    const metric_id baseline = profile_baseline(rows->profile, metric);
    return magnitude_of(change_amount(
        change_of(rows_cost(rows, row, baseline).weight, rows_cost(rows, row, metric).weight)));
}

row_id locate_heaviest_child(struct rows *rows, row_id parent, metric_id metric)
{
    struct best best = {ROW_ROOT, 0};
    id_vec children = {0};
    rows_children(rows, parent, &children);
    for (size_t i = 0; i < children.count; i++)
        if (!is_builtin(rows, children.at[i]))
            offer(&best, children.at[i], heat(rows, children.at[i], metric));
    vec_free(&children);
    return best.row;
}

/* The path ends where it has thinned out to a twentieth. An inverted tree has its self cost on
 * top, so there the end of the path is the answer. */
row_id locate_along_hot_path(struct rows *rows, row_id start, metric_id metric)
{
    struct best best = {ROW_ROOT, 0};
    uint64_t least = 1;
    for (row_id row = start; (row = locate_heaviest_child(rows, row, metric)) != ROW_ROOT;) {
        if (best.row != ROW_ROOT && heat(rows, row, metric) < least)
            break;
        /* Below a real root, so that idle time beside the program's own does not count. */
        if (rows_parent(rows, row) != ROW_ROOT || start != ROW_ROOT)
            least = MAX(least, heat(rows, row, metric) / 20);
        if (rows->view == VIEW_INVERTED || own_heat(rows, row, metric) >= best.size)
            best = (struct best){row, own_heat(rows, row, metric)};
    }
    return best.row;
}

struct function_heat {
    uint64_t sum;
    struct best best;
};

/* The hottest row of the hottest function, going only by rows of 0.1% and more. */
static struct function_heat find_hottest(struct rows *rows, metric_id metric, uint64_t *own_code)
{
    const uint64_t whole = (uint64_t)comparison_magnitude(rows->profile, metric);
    struct function_heat hottest = {0, {ROW_ROOT, 0}};
    VEC(struct function_heat) heats = {0};
    struct map heat_of = {0};
    id_vec pending = {0};
    *own_code = whole;
    for (rows_children(rows, ROW_ROOT, &pending); pending.count;) {
        const row_id row = pending.at[--pending.count];
        const uint64_t own = own_heat(rows, row, metric);
        *own_code -= is_builtin(rows, row) ? MIN(own, *own_code) : 0;
        if (is_builtin(rows, row) || rows_weight(rows, row, metric) <= whole / 1000)
            continue;
        const uint32_t index =
            map_intern(&heat_of, rows_function(rows, row), (uint32_t)heats.count);
        if (index >= heats.count)
            vec_push(&heats, (struct function_heat){0, {ROW_ROOT, 0}});
        heats.at[index].sum += own;
        offer(&heats.at[index].best, row, own);
        hottest = heats.at[index].sum > hottest.sum ? heats.at[index] : hottest;
        rows_children(rows, row, &pending);
    }
    vec_free(&heats);
    map_free(&heat_of);
    vec_free(&pending);
    return hottest;
}

row_id locate_hot_spot(struct rows *rows, metric_id metric)
{
    uint64_t own_code;
    const row_id on_path = locate_along_hot_path(rows, ROW_ROOT, metric);
    const struct best hottest = find_hottest(rows, metric, &own_code).best;
    if (hottest.row == ROW_ROOT || on_path == ROW_ROOT || hottest.size < own_code / 50)
        return on_path;
    const bool is_as_good = rows_function(rows, on_path) == rows_function(rows, hottest.row) &&
                            own_heat(rows, on_path, metric) >= hottest.size / 2;
    return is_as_good ? on_path : hottest.row;
}
