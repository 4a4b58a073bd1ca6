/* What an outline lists, and what in it is open. */
#include "ui/outline/outline.h"

#include "base/arithmetic.h"
#include "ui/outline/steps.h"

/* Of one metric of a branch. */
struct rest_sums {
    struct cost rest, far;      /* from `listed` on, and from `near` on */
    size_t rest_from, far_from; /* what those two were, plus 1; or 0 if not yet added up */
};

static void drop_branches(struct outline *outline)
{
    for (size_t i = 0; i < outline->branches.count; i++) {
        vec_free(&outline->branches.at[i].rows);
        free(outline->branches.at[i].sums);
    }
    vec_free(&outline->branches);
    row_table_free(&outline->branch_of);
}

unsigned outline_cut(const struct outline *outline, row_id parent)
{
    return row_table_get(&outline->cuts, parent);
}

static struct threshold threshold_with_cut(const struct outline *outline, unsigned percent)
{
    const struct threshold *usual = &outline->threshold;
    if (percent == 0)
        return *usual;

    const struct threshold cut =
        threshold_at(outline->rows->profile, usual->metric, &outline->order, percent);
    return cut.least > usual->least ? cut : *usual;
}

static void set_listed(struct branch *branch, size_t count)
{
    /* One row takes no more room than its sum would. */
    if (branch->rows.count == count + 1)
        count++;

    branch->listed = (uint32_t)count;
    branch->near = MAX(branch->near, branch->listed);
}

static void add_branch(struct outline *outline, row_id parent)
{
    struct branch branch = {.parent = parent};
    set_listed(&branch, rows_list(outline->rows, parent, &outline->order, &outline->threshold,
                                  &branch.rows));
    vec_push(&outline->branches, branch);
    row_table_set(&outline->branch_of, parent, (uint32_t)outline->branches.count);
}

static void cut_branch(struct outline *outline, struct branch *branch, unsigned percent)
{
    branch->cut = percent;
    if (branch->rows.count < 2)
        return;

    const struct threshold threshold = threshold_with_cut(outline, percent);
    rows_restore_order(branch->rows.at, branch->near);
    set_listed(branch, rows_choose(outline->rows, &outline->order, &threshold, branch->rows.at,
                                   branch->near));

    branch->searched = 0;
    for (metric_id metric = 0; branch->sums && metric < outline->rows->profile->metrics.count;
         metric++)
        branch->sums[metric].rest_from = 0;
}

static uint32_t branch_index(struct outline *outline, row_id parent)
{
    if (row_table_get(&outline->branch_of, parent) == 0)
        add_branch(outline, parent);

    const uint32_t index = row_table_get(&outline->branch_of, parent) - 1;
    const unsigned cut = outline->is_summary ? outline_cut(outline, parent) : 0;
    if (cut != outline->branches.at[index].cut)
        cut_branch(outline, &outline->branches.at[index], cut);
    return index;
}

void outline_set_cut(struct outline *outline, row_id parent, unsigned percent)
{
    row_table_set(&outline->cuts, parent, percent);
}

struct branch *outline_branch(struct outline *outline, row_id parent)
{
    const uint32_t index = branch_index(outline, parent);
    return &outline->branches.at[index];
}

uint32_t branch_length(const struct branch *branch)
{
    return branch->listed + (branch->listed < branch->rows.count);
}

void branch_list_more(struct outline *outline, struct branch *branch, size_t count)
{
    rows_sort(outline->rows, &outline->order, branch->rows.at + branch->listed, count);
    branch->listed += (uint32_t)count;
    branch->near = MAX(branch->near, branch->listed);
}

static void swap_rows(struct branch *branch, size_t a, size_t b)
{
    const row_id row = branch->rows.at[a];
    branch->rows.at[a] = branch->rows.at[b];
    branch->rows.at[b] = row;
}

void branch_bring_forward(struct branch *branch, size_t index, size_t place)
{
    /* The row that gives way must stay among the near ones. */
    if (index >= branch->near) {
        swap_rows(branch, index, branch->near);
        index = branch->near++;
    }
    swap_rows(branch, index, place);
}

static struct cost add_rows(struct rows *rows, const row_id *list, size_t count, metric_id metric,
                            struct cost sum)
{
    for (size_t i = 0; i < count; i++) {
        const struct cost cost = rows_cost(rows, list[i], metric);
        sum.self = saturating_add(sum.self, cost.self);
        sum.total = saturating_add(sum.total, cost.total);
    }
    sum.weight = sum.total;
    return sum;
}

struct cost outline_rest_cost(struct outline *outline, const struct step *step, metric_id metric)
{
    struct rows *rows = outline->rows;
    struct branch *branch = &outline->branches.at[step->branch];
    if (!branch->sums)
        branch->sums = memory_zeroed(rows->profile->metrics.count, sizeof *branch->sums);

    struct rest_sums *sums = &branch->sums[metric];
    if (sums->far_from != branch->near + 1) {
        sums->far = add_rows(rows, branch->rows.at + branch->near,
                             branch->rows.count - branch->near, metric, (struct cost){0});
        sums->far_from = branch->near + 1;
    }
    if (sums->rest_from != branch->listed + 1) {
        sums->rest = add_rows(rows, branch->rows.at + branch->listed, branch->near - branch->listed,
                              metric, sums->far);
        sums->rest_from = branch->listed + 1;
    }
    return sums->rest;
}

bool outline_is_open(struct outline *outline, const struct step *step)
{
    if (step->row == ROW_REST)
        return false;

    const open_stamp latest = MAX(step->inherited, row_table_get(&outline->row_stamps, step->row));
    return stamp_opens(latest) && rows_has_children(outline->rows, step->row);
}

static open_stamp new_stamp(struct outline *outline, bool open)
{
    outline->clock++;
    return 2 * outline->clock + (open ? 1 : 0);
}

void outline_note(struct outline *outline, struct row_table *stamps, row_id row, open_stamp stamp)
{
    vec_push(&outline->journal, (struct stamp_change){stamps, row, row_table_get(stamps, row)});
    row_table_set(stamps, row, stamp);
    outline_forget_folds(outline);
}

void outline_set_open(struct outline *outline, row_id row, bool open)
{
    outline_note(outline, &outline->row_stamps, row, new_stamp(outline, open));
}

void outline_roll_back(struct outline *outline, size_t length)
{
    while (outline->journal.count > length) {
        const struct stamp_change change = outline->journal.at[--outline->journal.count];
        row_table_set(change.stamps, change.row, change.before);
    }
    outline_forget_folds(outline);
}

void position_aim(const struct outline *outline, position *at, uint32_t index)
{
    struct step *step = vec_last(at);
    const struct branch *branch = &outline->branches.at[step->branch];
    if (at->count == 1)
        step->above = row_table_get(&outline->subtree_stamps, ROW_ROOT);
    step->index = index;
    step->row = index < branch->listed ? branch->rows.at[index] : ROW_REST;
    step->inherited = MAX(step->above, row_table_get(&outline->subtree_stamps, step->row));
}

row_id position_row(const position *at)
{
    return at->count ? vec_last(at)->row : ROW_ROOT;
}

static bool descend_from(struct outline *outline, position *at, row_id parent, open_stamp inherited,
                         int direction)
{
    const uint32_t branch = branch_index(outline, parent);
    const uint32_t length = branch_length(&outline->branches.at[branch]);
    if (length == 0)
        return false;
    vec_push(at, (struct step){.branch = branch, .above = inherited});
    position_aim(outline, at, direction > 0 ? 0 : length - 1);
    return true;
}

bool position_descend(struct outline *outline, position *at, int direction)
{
    const open_stamp inherited = at->count ? vec_last(at)->inherited : 0;
    return descend_from(outline, at, position_row(at), inherited, direction);
}

bool position_descend_shown(struct outline *outline, position *at, int direction)
{
    if (at->count == 0)
        return position_descend(outline, at, direction);

    const struct fold fold = outline_fold(outline, vec_last(at));
    return descend_from(outline, at, fold.chain.last, fold.inherited, direction);
}

struct outline *outline_create(struct rows *rows, const struct order *order,
                               const struct threshold *threshold)
{
    struct outline *outline = memory_zeroed(1, sizeof *outline);
    outline->rows = rows;
    outline->opened_on = ROW_ROOT;
    outline_arrange(outline, order, threshold);
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    drop_branches(outline);
    row_table_free(&outline->row_stamps);
    row_table_free(&outline->subtree_stamps);
    row_table_free(&outline->cuts);
    row_table_free(&outline->breaks);
    row_table_free(&outline->fold_of);
    vec_free(&outline->folds);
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
    const position *cursor = &outline->cursor;
    if (outline_row(outline) != ROW_REST)
        return outline_row(outline);
    return cursor->count > 1 ? cursor->at[cursor->count - 2].row : ROW_ROOT;
}

void outline_arrange(struct outline *outline, const struct order *order,
                     const struct threshold *threshold)
{
    const row_id row = outline_real_row(outline);
    /* Whoever asks for another threshold wants it to hold everywhere. */
    if (threshold->metric == outline->threshold.metric &&
        threshold->least != outline->threshold.least)
        row_table_free(&outline->cuts);

    outline->order = *order;
    outline->threshold = *threshold;
    drop_branches(outline);
    outline_forget_folds(outline);
    outline_go_to(outline, row);
}

void outline_set_summary(struct outline *outline, bool is_summary)
{
    if (is_summary == outline->is_summary)
        return;

    const row_id row = outline_real_row(outline);
    outline->is_summary = is_summary;
    outline_go_to(outline, row);
}

static uint32_t index_listing(struct outline *outline, struct branch *branch, row_id row)
{
    size_t index = 0;
    while (branch->rows.at[index] != row)
        index++;
    if (index < branch->listed)
        return (uint32_t)index;
    branch_bring_forward(branch, index, branch->listed);
    branch_list_more(outline, branch, 1);
    return branch->listed - 1;
}

/* Points the last step at any row of its branch. */
static void aim_at_row(struct outline *outline, position *at, row_id row)
{
    struct branch *branch = &outline->branches.at[vec_last(at)->branch];
    position_aim(outline, at, index_listing(outline, branch, row));
}

static void open_ancestors(struct outline *outline, const id_vec *path)
{
    struct step step = {.inherited = row_table_get(&outline->subtree_stamps, ROW_ROOT)};
    for (size_t depth = 0; depth + 1 < path->count; depth++) {
        step.row = path->at[depth];
        step.inherited = MAX(step.inherited, row_table_get(&outline->subtree_stamps, step.row));
        if (!outline_is_open(outline, &step))
            outline_set_open(outline, step.row, true);
    }
}

/* `way` leads from the first frame of a chain to a row below it. If the chain hides that row, it is
 * broken: before the row if it is one of its frames, and otherwise where the way turns off. */
static void break_chain_for(struct outline *outline, struct chain chain, const row_id *way,
                            size_t length)
{
    row_id frame = chain.last, below = ROW_ROOT;
    size_t depth = chain.length - 1;
    for (; depth >= length || way[depth] != frame; depth--) {
        below = frame;
        frame = rows_parent(outline->rows, frame);
    }

    if (depth + 1 == length)
        outline_set_break(outline, frame, true);
    else if (below != ROW_ROOT)
        outline_set_break(outline, below, true);
}

void outline_go_to(struct outline *outline, row_id row)
{
    position *cursor = &outline->cursor;
    id_vec path = {0};
    rows_path(outline->rows, row, &path);
    open_ancestors(outline, &path);

    cursor->count = 0;
    position_descend(outline, cursor, 1);
    for (size_t depth = 0; depth < path.count;) {
        aim_at_row(outline, cursor, path.at[depth]);
        if (depth + 1 == path.count)
            break;

        const struct step *step = vec_last(cursor);
        break_chain_for(outline, outline_chain(outline, step), path.at + depth, path.count - depth);
        depth += outline_chain(outline, step).length;
        position_descend_shown(outline, cursor, 1);
    }
    vec_free(&path);
}

void position_of_cursor_frames(struct outline *outline, position *at)
{
    at->count = 0;
    if (outline->cursor.count == 0)
        return;

    const struct step *last = vec_last(&outline->cursor);
    id_vec path = {0};
    rows_path(outline->rows, outline->branches.at[last->branch].parent, &path);
    for (size_t depth = 0; depth < path.count; depth++) {
        position_descend(outline, at, 1);
        aim_at_row(outline, at, path.at[depth]);
    }
    vec_push(at, *last);
    vec_free(&path);
}

void outline_open_all(struct outline *outline)
{
    if (outline_row(outline) != outline_real_row(outline) || outline->cursor.count == 0)
        return;
    row_table_set(&outline->subtree_stamps, outline_row(outline), new_stamp(outline, true));
    outline_forget_folds(outline);
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}

void outline_close_all(struct outline *outline)
{
    row_table_set(&outline->subtree_stamps, ROW_ROOT, new_stamp(outline, false));
    outline_forget_folds(outline);
    if (outline->cursor.count == 0)
        return;
    outline->cursor.count = 1;
    position_aim(outline, &outline->cursor, outline->cursor.at[0].index);
}

void outline_list_rest(struct outline *outline)
{
    struct branch *branch = &outline->branches.at[vec_last(&outline->cursor)->branch];
    const size_t listed = branch->listed;
    outline_set_cut(outline, branch->parent, 0);
    branch = outline_branch(outline, branch->parent);
    if (branch->listed <= listed)
        branch_list_more(outline, branch, branch->rows.count - branch->listed);
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}
