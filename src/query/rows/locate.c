#include "query/rows/locate.h"

#include "base/arithmetic.h"
#include "query/rows/order.h"

/* Rows that are made as they are visited can number millions, and most are of no account. */
enum { MOST_MADE_ROWS = 200000 };

struct best {
    row_id row;
    uint64_t size;
};

static bool is_better(const struct best *best, uint64_t size)
{
    return best->row == ROW_ROOT || size > best->size;
}

static void offer(struct best *best, row_id row, uint64_t size)
{
    if (is_better(best, size))
        *best = (struct best){row, size};
}

/* Offers the matching children, and leaves the others on `pending` with the heaviest on top. */
static void offer_children(struct rows *rows, row_id parent, metric_id metric, struct best *best,
                           id_vec *pending)
{
    const size_t first = pending->count;
    rows_children(rows, parent, pending);

    size_t kept = first, heaviest = first;
    uint64_t most = 0;
    for (size_t i = first; i < pending->count; i++) {
        const row_id child = pending->at[i];
        if (rows->matches[rows_function(rows, child)]) {
            offer(best, child, rows_weight(rows, child, metric));
            continue;
        }
        if (rows->view == VIEW_FLAT)
            continue;

        const uint64_t weight = rows_weight(rows, child, metric);
        if (weight > most) {
            most = weight;
            heaviest = kept;
        }
        pending->at[kept++] = child;
    }
    pending->count = kept;

    if (kept > first) {
        const row_id top = pending->at[heaviest];
        pending->at[heaviest] = *vec_last(pending);
        *vec_last(pending) = top;
    }
}

/* Depth first, passing over each row that is lighter than the best match so far. */
row_id locate_match(struct rows *rows, metric_id metric)
{
    struct best best = {ROW_ROOT, 0};
    id_vec pending = {0};
    offer_children(rows, ROW_ROOT, metric, &best, &pending);
    if (rows->view != VIEW_TREE && best.row != ROW_ROOT)
        pending.count = 0;

    const bool rows_are_made = rows->class->forget != NULL;
    for (size_t visited = 0; pending.count && rows_walk_goes_on(rows, visited); visited++) {
        if (rows_are_made && visited > MOST_MADE_ROWS)
            break;

        const row_id row = pending.at[--pending.count];
        const bool may_be_better =
            best.row == ROW_ROOT || rows_weight(rows, row, metric) > best.size;
        if (may_be_better && rows_may_lead_to_match(rows, row))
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

/* The same for all that lies at and below the row. */
static uint64_t heat(struct rows *rows, row_id row, metric_id metric)
{
    if (!rows->profile->compared)
        return rows_weight(rows, row, metric);

    const metric_id baseline = profile_baseline(rows->profile, metric);
    return magnitude_of(change_amount(
        change_of(rows_cost(rows, row, baseline).weight, rows_cost(rows, row, metric).weight)));
}

/* With its heat. */
static struct best heaviest_child(struct rows *rows, row_id parent, metric_id metric)
{
    struct best best = {ROW_ROOT, 0};
    for (row_id child = rows_next_child(rows, parent, ROW_ROOT); child != ROW_ROOT;
         child = rows_next_child(rows, parent, child)) {
        const uint64_t size = heat(rows, child, metric);
        if (is_better(&best, size) && !is_builtin(rows, child))
            best = (struct best){child, size};
    }
    return best;
}

row_id locate_heaviest_child(struct rows *rows, row_id parent, metric_id metric)
{
    return heaviest_child(rows, parent, metric).row;
}

/* The path ends where it has thinned out to a twentieth. An inverted tree has its self cost on
 * top, so there the end of the path is the answer. */
row_id locate_along_hot_path(struct rows *rows, row_id start, metric_id metric)
{
    struct best best = {ROW_ROOT, 0};
    uint64_t least = 1, steps = 0;

    for (struct best step = heaviest_child(rows, start, metric);
         step.row != ROW_ROOT && rows_walk_goes_on(rows, steps++);
         step = heaviest_child(rows, step.row, metric)) {
        if (best.row != ROW_ROOT && step.size < least)
            break;

        /* Below a real root, so that idle time beside the program's own does not count. */
        if (rows_parent(rows, step.row) != ROW_ROOT || start != ROW_ROOT)
            least = MAX(least, step.size / 20);

        const uint64_t own = own_heat(rows, step.row, metric);
        if (rows->view == VIEW_INVERTED || own >= best.size)
            best = (struct best){step.row, own};
    }
    return best.row;
}

/* A function's self cost over all its rows, and the row that has the most of it. */
struct function_heat {
    uint64_t sum;
    struct best best;
};

struct hottest {
    struct function_heat function;
    uint64_t program_cost; /* the whole, less the runtime's bookkeeping */
};

/* Only rows of more than 0.1% are visited, which bounds the work on a tree of any size. */
static struct hottest find_hottest(struct rows *rows, metric_id metric)
{
    const uint64_t whole = (uint64_t)comparison_magnitude(rows->profile, metric);
    struct hottest hottest = {{0, {ROW_ROOT, 0}}, whole};
    VEC(struct function_heat) heats = {0};
    struct map heat_of = {0};

    id_vec pending = {0};
    rows_children(rows, ROW_ROOT, &pending);
    while (pending.count) {
        const row_id row = pending.at[--pending.count];
        if (is_builtin(rows, row)) {
            hottest.program_cost -= MIN(own_heat(rows, row, metric), hottest.program_cost);
            continue;
        }
        if (rows_weight(rows, row, metric) <= whole / 1000)
            continue;
        rows_children(rows, row, &pending);

        const uint64_t own = own_heat(rows, row, metric);
        if (own == 0)
            continue;

        const uint32_t index =
            map_intern(&heat_of, rows_function(rows, row), (uint32_t)heats.count);
        if (index >= heats.count)
            vec_push(&heats, (struct function_heat){0, {ROW_ROOT, 0}});

        struct function_heat *function = &heats.at[index];
        function->sum += own;
        offer(&function->best, row, own);
        if (function->sum > hottest.function.sum)
            hottest.function = *function;
    }

    vec_free(&heats);
    map_free(&heat_of);
    vec_free(&pending);
    return hottest;
}

/* Where cost ends in many small leaves, the place to look is where it spreads out: the first row on
 * the hot path whose heaviest child has less than half of it. That the whole program spreads out is
 * no news, so there it is the largest part. */
static row_id find_fan(struct rows *rows, metric_id metric)
{
    struct best parent = heaviest_child(rows, ROW_ROOT, metric);
    const uint64_t whole = (uint64_t)comparison_magnitude(rows->profile, metric);
    for (struct best child; (child = heaviest_child(rows, parent.row, metric)).row != ROW_ROOT;
         parent = child) {
        if (child.size >= parent.size / 2)
            continue;
        const bool is_whole_program = parent.size >= whole - whole / 10;
        return is_whole_program ? child.row : parent.row;
    }
    return parent.row;
}

static row_id find_most_self_cost(struct rows *rows, metric_id metric,
                                  const struct hottest *hottest)
{
    const row_id on_path = locate_along_hot_path(rows, ROW_ROOT, metric);
    const struct best best = hottest->function.best;

    /* Where no row has 2% to itself, the hot path says more. */
    if (best.row == ROW_ROOT || on_path == ROW_ROOT || best.size < hottest->program_cost / 50)
        return on_path;

    const bool is_as_good = rows_function(rows, on_path) == rows_function(rows, best.row) &&
                            own_heat(rows, on_path, metric) >= best.size / 2;
    return is_as_good ? on_path : best.row;
}

row_id locate_hot_spot(struct rows *rows, metric_id metric)
{
    enum { FAN_OUTWEIGHS = 4 };

    const struct hottest hottest = find_hottest(rows, metric);
    const row_id spot = find_most_self_cost(rows, metric, &hottest);
    if (spot == ROW_ROOT || rows->profile->metrics.at[metric].kind == METRIC_COUNT)
        return spot;

    /* One row says little of a function whose cost is scattered over many. */
    const uint64_t stands_for = MIN(hottest.function.sum, 2 * own_heat(rows, spot, metric));
    const row_id fan = find_fan(rows, metric);
    const bool fan_says_more = heat(rows, fan, metric) / FAN_OUTWEIGHS > stands_for;
    return fan_says_more ? fan : spot;
}
