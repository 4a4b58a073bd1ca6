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

unsigned outline_cut(const struct outline *outline, row_id parent)
{
    const uint32_t percent = map_get(&outline->cuts, parent);
    return percent == NO_ID ? 0 : percent;
}

static struct threshold threshold_under(const struct outline *outline, row_id parent)
{
    const struct threshold *usual = &outline->threshold;
    const unsigned percent = outline->is_summary ? outline_cut(outline, parent) : 0;
    if (percent == 0)
        return *usual;

    const struct threshold cut =
        threshold_at(outline->rows->profile, usual->metric, &outline->order, percent);
    return cut.least > usual->least ? cut : *usual;
}

static void list_branch(struct outline *outline, struct branch *branch)
{
    const struct threshold threshold = threshold_under(outline, branch->parent);
    branch->rows.count = 0;
    free(branch->rest_sum);
    *branch = (struct branch){.parent = branch->parent, .rows = branch->rows};
    branch->listed =
        rows_list(outline->rows, branch->parent, &outline->order, &threshold, &branch->rows);

    /* One row takes no more room than its sum would. */
    if (branch->rows.count == branch->listed + 1)
        branch->listed++;
}

static uint32_t branch_index(struct outline *outline, row_id parent)
{
    const uint32_t index =
        map_intern(&outline->branch_of, parent, (uint32_t)outline->branches.count);
    if (index == outline->branches.count) {
        vec_push(&outline->branches, (struct branch){.parent = parent});
        list_branch(outline, vec_last(&outline->branches));
    }
    return index;
}

void outline_set_cut(struct outline *outline, row_id parent, unsigned percent)
{
    if (percent == outline_cut(outline, parent))
        return;

    map_set(&outline->cuts, parent, percent);
    const uint32_t index = map_get(&outline->branch_of, parent);
    if (index != NO_ID)
        list_branch(outline, &outline->branches.at[index]);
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

open_stamp stamp_in(const struct map *stamps, row_id row)
{
    const open_stamp found = map_get(stamps, row);
    return found == NO_ID ? 0 : found;
}

bool outline_is_open(struct outline *outline, const struct step *step)
{
    if (step->row == ROW_REST)
        return false;

    const open_stamp latest = MAX(step->inherited, stamp_in(&outline->row_stamps, step->row));
    return stamp_opens(latest) && rows_has_children(outline->rows, step->row);
}

static open_stamp new_stamp(struct outline *outline, bool open)
{
    outline->clock++;
    return 2 * outline->clock + (open ? 1 : 0);
}

void outline_note(struct outline *outline, struct map *stamps, row_id row, open_stamp stamp)
{
    vec_push(&outline->journal, (struct stamp_change){stamps, row, stamp_in(stamps, row)});
    map_set(stamps, row, stamp);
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
        map_set(change.stamps, change.row, change.before);
    }
    outline_forget_folds(outline);
}

void position_aim(const struct outline *outline, position *at, uint32_t index)
{
    struct step *step = vec_last(at);
    const struct branch *branch = &outline->branches.at[step->branch];
    if (at->count == 1)
        step->above = stamp_in(&outline->subtree_stamps, ROW_ROOT);
    step->index = index;
    step->row = index < branch->listed ? branch->rows.at[index] : ROW_REST;
    step->inherited = MAX(step->above, stamp_in(&outline->subtree_stamps, step->row));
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
    map_free(&outline->row_stamps);
    map_free(&outline->subtree_stamps);
    map_free(&outline->cuts);
    map_free(&outline->breaks);
    map_free(&outline->fold_of);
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
        map_free(&outline->cuts);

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
    if (outline->cuts.count)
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

/* Points the last step at any row of its branch. */
static void aim_at_row(struct outline *outline, position *at, row_id row)
{
    struct branch *branch = &outline->branches.at[vec_last(at)->branch];
    position_aim(outline, at, index_listing(outline, branch, row));
}

static void open_ancestors(struct outline *outline, const id_vec *path)
{
    struct step step = {.inherited = stamp_in(&outline->subtree_stamps, ROW_ROOT)};
    for (size_t depth = 0; depth + 1 < path->count; depth++) {
        step.row = path->at[depth];
        step.inherited = MAX(step.inherited, stamp_in(&outline->subtree_stamps, step.row));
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
    map_set(&outline->subtree_stamps, outline_row(outline), new_stamp(outline, true));
    outline_forget_folds(outline);
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}

void outline_close_all(struct outline *outline)
{
    map_set(&outline->subtree_stamps, ROW_ROOT, new_stamp(outline, false));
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
    if (branch->listed <= listed)
        branch_list_more(outline, branch, branch->rows.count - branch->listed);
    position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}
