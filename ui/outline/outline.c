/* What an outline lists, and what in it is open. */
#include "ui/outline/outline.h"

#include "base/arithmetic.h"
#include "ui/outline/steps.h"

static void drop_branches(struct outline *outline)
{
    for (size_t i = 0; i < outline->branches.count; i++) {
        vec_free(&outline->branches.at[i].rows);
        free(outline->branches.at[i].rest_sum);
    }
    vec_free(&outline->branches);
    map_free(&outline->branch_of);
}

static uint32_t branch_index(struct outline *outline, row_id parent)
{
    const uint32_t index =
        map_intern(&outline->branch_of, parent, (uint32_t)outline->branches.count);
    if (index == outline->branches.count) {
        struct branch branch = {.parent = parent};
        branch.listed =
            rows_list(outline->rows, parent, &outline->order, &outline->threshold, &branch.rows);
        /* One row takes no more room than its sum would. */
        if (branch.rows.count == branch.listed + 1)
            branch.listed++;
        vec_push(&outline->branches, branch);
    }
    return index;
}

struct branch *outline_branch(struct outline *outline, row_id parent)
{
    const uint32_t index = branch_index(outline, parent);
    return &outline->branches.at[index];
}

uint32_t branch_length(const struct branch *branch)
{
    return (uint32_t)branch->listed + (branch->listed < branch->rows.count);
}

void branch_list_more(struct outline *outline, struct branch *branch, size_t count)
{
    rows_sort(outline->rows, &outline->order, branch->rows.at + branch->listed, count);
    branch->listed += count;
    free(branch->rest_sum);
    branch->rest_sum = NULL;
}

void branch_swap_rows(struct branch *branch, size_t a, size_t b)
{
    const row_id row = branch->rows.at[a];
    branch->rows.at[a] = branch->rows.at[b];
    branch->rows.at[b] = row;
}

struct cost outline_rest_cost(struct outline *outline, const struct step *step, metric_id metric)
{
    struct branch *branch = &outline->branches.at[step->branch];
    const metric_id count = outline->rows->profile->metrics.count;
    if (!branch->rest_sum) {
        branch->rest_sum = memory_zeroed(count, sizeof *branch->rest_sum);
        for (metric_id each = 0; each < count; each++)
            branch->rest_sum[each].weight = INT64_MIN; /* not yet added up */
    }
    struct cost *sum = &branch->rest_sum[metric];
    for (size_t i = branch->listed; sum->weight == INT64_MIN && i < branch->rows.count; i++) {
        const struct cost cost = rows_cost(outline->rows, branch->rows.at[i], metric);
        sum->self = saturating_add(sum->self, cost.self);
        sum->total = saturating_add(sum->total, cost.total);
    }
    sum->weight = sum->total;
    return *sum;
}

static open_stamp stamp_in(const struct map *map, row_id row)
{
    const open_stamp found = map_get(map, row);
    return found == NO_ID ? 0 : found;
}

bool outline_is_open(struct outline *outline, const struct step *step)
{
    if (step->row == ROW_REST)
        return false;

    const open_stamp latest = MAX(step->inherited, stamp_in(&outline->row_stamps, step->row));
    return latest % 2 == 1 && rows_has_children(outline->rows, step->row);
}

static open_stamp new_stamp(struct outline *outline, bool open)
{
    outline->clock++;
    return 2 * outline->clock + (open ? 1 : 0);
}

void outline_set_open(struct outline *outline, row_id row, bool open)
{
    vec_push(&outline->journal, (struct stamp_change){row, stamp_in(&outline->row_stamps, row)});
    map_set(&outline->row_stamps, row, new_stamp(outline, open));
}

void outline_roll_back(struct outline *outline, size_t length)
{
    while (outline->journal.count > length) {
        const struct stamp_change change = outline->journal.at[--outline->journal.count];
        map_set(&outline->row_stamps, change.row, change.before);
    }
}

void position_aim(const struct outline *outline, position *at, uint32_t index)
{
    struct step *step = vec_last(at);
    const struct branch *branch = &outline->branches.at[step->branch];
    const open_stamp above =
        at->count > 1 ? step[-1].inherited : stamp_in(&outline->subtree_stamps, ROW_ROOT);
    step->index = index;
    step->row = index < branch->listed ? branch->rows.at[index] : ROW_REST;
    step->inherited = MAX(above, stamp_in(&outline->subtree_stamps, step->row));
}

row_id position_row(const position *at)
{
    return at->count ? vec_last(at)->row : ROW_ROOT;
}

bool position_descend(struct outline *outline, position *at, int direction)
{
    const uint32_t branch = branch_index(outline, position_row(at));
    const uint32_t length = branch_length(&outline->branches.at[branch]);
    if (length == 0)
        return false;
    vec_push(at, (struct step){.branch = branch});
    position_aim(outline, at, direction > 0 ? 0 : length - 1);
    return true;
}

struct outline *outline_create(struct rows *rows, const struct order *order,
                               const struct threshold *threshold)
{
    struct outline *outline = memory_zeroed(1, sizeof *outline);
    outline->rows = rows;
    outline_arrange(outline, order, threshold);
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    drop_branches(outline);
    map_free(&outline->row_stamps);
    map_free(&outline->subtree_stamps);
    vec_free(&outline->journal);
    vec_free(&outline->cursor);
    rows_close(outline->rows);
    free(outline);
}

row_id outline_row(const struct outline *outline)
{
    return position_row(&outline->cursor);
}

row_id outline_real_row(const struct outline *outline)
{
    const row_id row = outline_row(outline);
    return row == ROW_REST ? outline->branches.at[vec_last(&outline->cursor)->branch].parent : row;
}

void outline_arrange(struct outline *outline, const struct order *order,
                     const struct threshold *threshold)
{
    const row_id row = outline_real_row(outline);
    outline->order = *order;
    outline->threshold = *threshold;
    drop_branches(outline);
    outline_go_to(outline, row);
}

static uint32_t index_listing(struct outline *outline, struct branch *branch, row_id row)
{
    size_t index = 0;
    while (branch->rows.at[index] != row)
        index++;
    if (index < branch->listed)
        return (uint32_t)index;
    branch_swap_rows(branch, index, branch->listed);
    branch_list_more(outline, branch, 1);
    return (uint32_t)branch->listed - 1;
}

void outline_go_to(struct outline *outline, row_id row)
{
    position *cursor = &outline->cursor;
    id_vec path = {0};
    rows_path(outline->rows, row, &path);
    cursor->count = 0;
    position_descend(outline, cursor, 1);
    for (size_t depth = 0; depth < path.count; depth++) {
        position_aim(outline, cursor,
                     index_listing(outline, &outline->branches.at[vec_last(cursor)->branch],
                                   path.at[depth]));
        if (depth + 1 == path.count)
            break;
        if (!outline_is_open(outline, vec_last(cursor)))
            outline_set_open(outline, path.at[depth], true);
        position_descend(outline, cursor, 1);
    }
    vec_free(&path);
}

void outline_open_all(struct outline *outline)
{
    if (outline_row(outline) != outline_real_row(outline) || outline->cursor.count == 0)
        return;
    map_set(&outline->subtree_stamps, outline_row(outline), new_stamp(outline, true));
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}

void outline_close_all(struct outline *outline)
{
    map_set(&outline->subtree_stamps, ROW_ROOT, new_stamp(outline, false));
    if (outline->cursor.count == 0)
        return;
    outline->cursor.count = 1;
    position_aim(outline, &outline->cursor, outline->cursor.at[0].index);
}

void outline_list_rest(struct outline *outline)
{
    struct branch *branch = &outline->branches.at[vec_last(&outline->cursor)->branch];
    branch_list_more(outline, branch, branch->rows.count - branch->listed);
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}
