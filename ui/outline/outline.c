#include "ui/outline/outline.h"

#include "base/arithmetic.h"
#include "base/progress.h"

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
        branch.listed += branch.rows.count - branch.listed == 1;
        vec_push(&outline->branches, branch);
    }
    return index;
}

struct branch *outline_branch(struct outline *outline, row_id parent)
{
    const uint32_t index = branch_index(outline, parent);
    return &outline->branches.at[index];
}

static uint32_t branch_length(const struct branch *branch)
{
    return (uint32_t)branch->listed + (branch->listed < branch->rows.count);
}

/* Lists the `count` rows that lead the rest, after those that are listed already. */
static void list_more(struct outline *outline, struct branch *branch, size_t count)
{
    rows_sort(outline->rows, &outline->order, branch->rows.at + branch->listed, count);
    branch->listed += count;
    free(branch->rest_sum);
    branch->rest_sum = NULL;
}

static void swap_rows(struct branch *branch, size_t a, size_t b)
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

static opening opening_in(const struct map *map, row_id row)
{
    const opening found = map_get(map, row);
    return found == NO_ID ? 0 : found;
}

bool outline_is_open(struct outline *outline, const struct step *step)
{
    return step->row != ROW_REST &&
           MAX(step->inherited, opening_in(&outline->opening_of, step->row)) % 2 &&
           rows_has_children(outline->rows, step->row);
}

static opening new_opening(struct outline *outline, bool open)
{
    return 2 * ++outline->clock + open;
}

void outline_set_open(struct outline *outline, row_id row, bool open)
{
    vec_push(&outline->journal,
             (struct opening_change){row, opening_in(&outline->opening_of, row)});
    map_set(&outline->opening_of, row, new_opening(outline, open));
}

void outline_roll_back(struct outline *outline, size_t length)
{
    while (outline->journal.count > length) {
        const struct opening_change change = outline->journal.at[--outline->journal.count];
        map_set(&outline->opening_of, change.row, change.before);
    }
}

/* Points the last step at another row of its branch. */
static void aim(const struct outline *outline, position *at, uint32_t index)
{
    struct step *step = vec_last(at);
    const struct branch *branch = &outline->branches.at[step->branch];
    const opening above =
        at->count > 1 ? step[-1].inherited : opening_in(&outline->subtree_opening_of, ROW_ROOT);
    step->index = index;
    step->row = index < branch->listed ? branch->rows.at[index] : ROW_REST;
    step->inherited = MAX(above, opening_in(&outline->subtree_opening_of, step->row));
}

static row_id row_at(const position *at)
{
    return at->count ? vec_last(at)->row : ROW_ROOT;
}

/* To the first child, or against the direction of reading to the last. False if there is none. */
static bool descend(struct outline *outline, position *at, int direction)
{
    const uint32_t branch = branch_index(outline, row_at(at));
    const uint32_t length = branch_length(&outline->branches.at[branch]);
    if (length == 0)
        return false;
    vec_push(at, (struct step){.branch = branch});
    aim(outline, at, direction > 0 ? 0 : length - 1);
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
    map_free(&outline->opening_of);
    map_free(&outline->subtree_opening_of);
    vec_free(&outline->journal);
    vec_free(&outline->cursor);
    rows_close(outline->rows);
    free(outline);
}

row_id outline_row(const struct outline *outline)
{
    return row_at(&outline->cursor);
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
    swap_rows(branch, index, branch->listed);
    list_more(outline, branch, 1);
    return (uint32_t)branch->listed - 1;
}

void outline_go_to(struct outline *outline, row_id row)
{
    position *cursor = &outline->cursor;
    id_vec path = {0};
    rows_path(outline->rows, row, &path);
    cursor->count = 0;
    descend(outline, cursor, 1);
    for (size_t depth = 0; depth < path.count; depth++) {
        aim(outline, cursor,
            index_listing(outline, &outline->branches.at[vec_last(cursor)->branch],
                          path.at[depth]));
        if (depth + 1 == path.count)
            break;
        if (!outline_is_open(outline, vec_last(cursor)))
            outline_set_open(outline, path.at[depth], true);
        descend(outline, cursor, 1);
    }
    vec_free(&path);
}

void outline_open_all(struct outline *outline)
{
    if (outline_row(outline) != outline_real_row(outline) || outline->cursor.count == 0)
        return;
    map_set(&outline->subtree_opening_of, outline_row(outline), new_opening(outline, true));
    aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}

void outline_close_all(struct outline *outline)
{
    map_set(&outline->subtree_opening_of, ROW_ROOT, new_opening(outline, false));
    if (outline->cursor.count == 0)
        return;
    outline->cursor.count = 1;
    aim(outline, &outline->cursor, outline->cursor.at[0].index);
}

void outline_list_rest(struct outline *outline)
{
    struct branch *branch = &outline->branches.at[vec_last(&outline->cursor)->branch];
    list_more(outline, branch, branch->rows.count - branch->listed);
    aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
}

/* Which rows a traversal goes below. */
struct traversal {
    enum { INTO_OPEN, INTO_MATCHES, INTO_LEVEL } into;
    size_t level;
};

static void list_matches(struct outline *outline, row_id parent)
{
    struct branch *branch = outline_branch(outline, parent);
    struct rows *rows = outline->rows;
    size_t found = 0;
    for (size_t i = branch->listed; branch->searched != outline->search && i < branch->rows.count;
         i++)
        if (rows->matches[rows_function(rows, branch->rows.at[i])] ||
            rows_may_lead_to_match(rows, branch->rows.at[i]))
            swap_rows(branch, i, branch->listed + found++);
    if (found)
        list_more(outline, branch, found);
    branch->searched = outline->search;
}

static bool enter(struct outline *outline, position *at, struct traversal traversal, int direction)
{
    const row_id row = row_at(at);
    if (row == ROW_REST)
        return false;
    if (traversal.into == INTO_OPEN && row != ROW_ROOT && !outline_is_open(outline, vec_last(at)))
        return false;
    if (traversal.into == INTO_LEVEL && at->count >= traversal.level)
        return false;
    if (traversal.into == INTO_MATCHES) {
        if (row != ROW_ROOT && !rows_may_lead_to_match(outline->rows, row))
            return false;
        list_matches(outline, row);
    }
    return descend(outline, at, direction);
}

static bool has_sibling(const struct outline *outline, const struct step *step, int direction)
{
    return direction > 0 ? step->index + 1 < branch_length(&outline->branches.at[step->branch])
                         : step->index > 0;
}

static bool traverse(struct outline *outline, position *at, struct traversal traversal,
                     int direction)
{
    if (at->count == 0)
        return false;
    if (direction > 0 && enter(outline, at, traversal, direction))
        return true;
    size_t depth = at->count;
    while (direction > 0 && depth > 1 && !has_sibling(outline, &at->at[depth - 1], direction))
        depth--;
    if (!has_sibling(outline, &at->at[depth - 1], direction)) {
        at->count -= direction < 0 && depth > 1;
        return direction < 0 && depth > 1;
    }
    at->count = depth;
    aim(outline, at, vec_last(at)->index + (uint32_t)direction);
    while (direction < 0 && enter(outline, at, traversal, direction))
        continue;
    return true;
}

bool position_step(struct outline *outline, position *at, int direction)
{
    return traverse(outline, at, (struct traversal){.into = INTO_OPEN}, direction);
}

void position_copy(position *to, const position *from)
{
    vec_reserve(to, from->count + 1);
    to->count = from->count;
    if (from->count)
        memcpy(to->at, from->at, from->count * sizeof *from->at);
}

bool outline_move(struct outline *outline, int rows)
{
    const int direction = rows > 0 ? 1 : -1;
    int moved = 0;
    while (moved != rows && position_step(outline, &outline->cursor, direction))
        moved += direction;
    outline->line += outline->line == LINE_UNPLACED ? 0 : moved;
    return moved != 0;
}

static void place_after_jump(struct outline *outline, const struct step *from)
{
    const int old_line = outline->line;
    position at = {0};
    outline->line = LINE_UNPLACED;
    for (int direction = -1; direction <= 1 && old_line != LINE_UNPLACED; direction += 2) {
        position_copy(&at, &outline->cursor);
        for (int line = old_line; line >= 0 && line < outline->height; line -= direction) {
            if (vec_last(&at)->row == from->row && vec_last(&at)->branch == from->branch)
                outline->line = line;
            if (!position_step(outline, &at, direction))
                break;
        }
    }
    vec_free(&at);
}

void outline_jump_to(struct outline *outline, row_id row)
{
    const struct step from = *vec_last(&outline->cursor);
    outline_go_to(outline, row);
    place_after_jump(outline, &from);
}

bool outline_jump_to_neighbour(struct outline *outline, function_id function)
{
    const row_id row = outline_real_row(outline);
    if (row == ROW_ROOT)
        return false;
    row_id found = rows_parent(outline->rows, row);
    if (found != ROW_ROOT && rows_function(outline->rows, found) != function)
        found = ROW_ROOT;
    const id_vec *children = &outline_branch(outline, row)->rows;
    for (size_t i = 0; i < children->count && found == ROW_ROOT; i++)
        found =
            rows_function(outline->rows, children->at[i]) == function ? children->at[i] : ROW_ROOT;
    if (found != ROW_ROOT)
        outline_jump_to(outline, found);
    return found != ROW_ROOT;
}

static void go_to_end(struct outline *outline, position *at, struct traversal traversal,
                      int direction)
{
    at->count = 0;
    while (enter(outline, at, traversal, -direction) && direction > 0)
        continue;
}

bool outline_move_to_end(struct outline *outline, int direction)
{
    go_to_end(outline, &outline->cursor, (struct traversal){.into = INTO_OPEN}, direction);
    return outline->cursor.count > 0;
}

bool outline_move_to_parent(struct outline *outline)
{
    const bool has_parent = outline->cursor.count > 1;
    outline->cursor.count -= has_parent;
    return has_parent;
}

bool outline_move_to_sibling(struct outline *outline, int direction)
{
    if (outline->cursor.count == 0 || !has_sibling(outline, vec_last(&outline->cursor), direction))
        return false;
    const struct step from = *vec_last(&outline->cursor);
    aim(outline, &outline->cursor, from.index + (uint32_t)direction);
    place_after_jump(outline, &from);
    return true;
}

bool outline_move_along_level(struct outline *outline, int direction)
{
    const struct traversal traversal = {INTO_LEVEL, outline->cursor.count};
    position at = {0};
    position_copy(&at, &outline->cursor);
    bool found = false;
    for (size_t steps = 0;
         !found && progress_step(steps, 0) && traverse(outline, &at, traversal, direction); steps++)
        found = at.count == traversal.level && row_at(&at) != ROW_REST;
    if (found)
        outline_jump_to(outline, row_at(&at));
    vec_free(&at);
    return found;
}

void outline_set_matches(struct outline *outline, const bool *matches)
{
    rows_set_matches(outline->rows, matches);
    outline->search++;
}

bool outline_move_to_match(struct outline *outline, int direction)
{
    const struct traversal traversal = {.into = INTO_MATCHES};
    position at = {0};
    position_copy(&at, &outline->cursor);
    for (size_t depth = 0; depth < at.count; depth++)
        list_matches(outline, outline->branches.at[at.at[depth].branch].parent);
    /* Listing more rows has moved any ROW_REST on, so the search starts just before its place. */
    if (row_at(&at) == ROW_REST)
        vec_last(&at)->index -= direction > 0;
    bool found = false;
    for (size_t steps = 0, wraps = 0; at.count && !found && wraps < 2 && progress_step(steps, 0);
         steps++) {
        if (!traverse(outline, &at, traversal, direction)) {
            go_to_end(outline, &at, traversal, -direction);
            wraps++;
        }
        found = row_at(&at) != ROW_REST &&
                outline->rows->matches[rows_function(outline->rows, row_at(&at))];
    }
    if (outline->cursor.count)
        aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
    if (found)
        outline_jump_to(outline, row_at(&at));
    vec_free(&at);
    return found;
}
