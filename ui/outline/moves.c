/* Moving about in an outline: row by row, along a level, and from match to match. */
#include "base/progress.h"
#include "ui/outline/steps.h"

/* Which rows a traversal goes below. */
struct traversal {
    enum { INTO_OPEN, INTO_MATCHES, INTO_LEVEL } into;
    size_t level;
};

/* Lists the children under the threshold that match, or may have a match below them. */
static void list_matches(struct outline *outline, row_id parent)
{
    struct branch *branch = outline_branch(outline, parent);
    struct rows *rows = outline->rows;
    size_t found = 0;
    for (size_t i = branch->listed; branch->searched != outline->search && i < branch->rows.count;
         i++)
        if (rows->matches[rows_function(rows, branch->rows.at[i])] ||
            rows_may_lead_to_match(rows, branch->rows.at[i]))
            branch_bring_forward(branch, i, branch->listed + found++);
    if (found)
        branch_list_more(outline, branch, found);
    branch->searched = outline->search;
}

static bool enter(struct outline *outline, position *at, struct traversal traversal, int direction)
{
    const row_id row = position_row(at);
    if (row == ROW_REST)
        return false;
    if (traversal.into == INTO_OPEN) {
        const bool is_open = row == ROW_ROOT || outline_is_open(outline, vec_last(at));
        return is_open && position_descend_shown(outline, at, direction);
    }
    if (traversal.into == INTO_LEVEL && at->count >= traversal.level)
        return false;
    if (traversal.into == INTO_MATCHES) {
        if (row != ROW_ROOT && !rows_may_lead_to_match(outline->rows, row))
            return false;
        list_matches(outline, row);
    }
    return position_descend(outline, at, direction);
}

static bool has_sibling(const struct outline *outline, const struct step *step, int direction)
{
    return direction > 0 ? step->index + 1 < branch_length(&outline->branches.at[step->branch])
                         : step->index > 0;
}

/* To the first child, or else to the next sibling of the nearest row on the path that has one. */
static bool traverse_forward(struct outline *outline, position *at, struct traversal traversal)
{
    if (enter(outline, at, traversal, 1))
        return true;

    size_t depth = at->count;
    while (depth > 0 && !has_sibling(outline, &at->at[depth - 1], 1))
        depth--;
    if (depth == 0)
        return false;

    at->count = depth;
    position_aim(outline, at, vec_last(at)->index + 1);
    return true;
}

/* To the last descendant of the previous sibling, or else to the parent. */
static bool traverse_backward(struct outline *outline, position *at, struct traversal traversal)
{
    if (!has_sibling(outline, vec_last(at), -1)) {
        if (at->count == 1)
            return false;
        at->count--;
        return true;
    }

    position_aim(outline, at, vec_last(at)->index - 1);
    while (enter(outline, at, traversal, -1))
        continue;
    return true;
}

static bool traverse(struct outline *outline, position *at, struct traversal traversal,
                     int direction)
{
    if (at->count == 0)
        return false;
    if (direction > 0)
        return traverse_forward(outline, at, traversal);
    return traverse_backward(outline, at, traversal);
}

bool position_step(struct outline *outline, position *at, int direction)
{
    return traverse(outline, at, (struct traversal){.into = INTO_OPEN}, direction);
}

void position_copy(position *to, const position *from)
{
    free(to->at);
    *to =
        (position){memory_copy(from->at, from->count, sizeof *from->at), from->count, from->count};
}

bool outline_move(struct outline *outline, int rows)
{
    const int direction = rows > 0 ? 1 : -1;
    int moved = 0;
    while (moved != rows && position_step(outline, &outline->cursor, direction))
        moved += direction;

    if (outline->line != LINE_UNPLACED)
        outline->line += moved;
    return moved != 0;
}

/* If the row that the cursor has left is within a window of the new one, the view stays still. */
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
        if (rows_function(outline->rows, children->at[i]) == function)
            found = children->at[i];

    if (found != ROW_ROOT)
        outline_jump_to(outline, found);
    return found != ROW_ROOT;
}

static void go_to_end(struct outline *outline, position *at, struct traversal traversal,
                      int direction)
{
    at->count = 0;
    while (enter(outline, at, traversal, -direction) && direction > 0 &&
           rows_walk_goes_on(outline->rows, at->count))
        continue;
}

bool outline_move_to_end(struct outline *outline, int direction)
{
    position end = {0};
    go_to_end(outline, &end, (struct traversal){.into = INTO_OPEN}, direction);
    if (direction > 0 && progress_cancelled()) {
        vec_free(&end);
    } else {
        vec_free(&outline->cursor);
        outline->cursor = end;
    }
    return outline->cursor.count > 0;
}

bool outline_move_to_parent(struct outline *outline)
{
    if (outline->cursor.count <= 1)
        return false;
    outline->cursor.count--;
    return true;
}

bool outline_move_to_sibling(struct outline *outline, int direction)
{
    if (outline->cursor.count == 0 || !has_sibling(outline, vec_last(&outline->cursor), direction))
        return false;
    const struct step from = *vec_last(&outline->cursor);
    position_aim(outline, &outline->cursor, from.index + (uint32_t)direction);
    place_after_jump(outline, &from);
    return true;
}

bool outline_move_along_level(struct outline *outline, int direction)
{
    position at = {0};
    position_of_cursor_frames(outline, &at);
    const struct traversal traversal = {INTO_LEVEL, at.count};
    bool found = false;
    for (size_t steps = 0; !found && rows_walk_goes_on(outline->rows, steps) &&
                           traverse(outline, &at, traversal, direction);
         steps++)
        found = at.count == traversal.level && position_row(&at) != ROW_REST;
    if (found && !progress_cancelled())
        outline_jump_to(outline, position_row(&at));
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
    position_of_cursor_frames(outline, &at);
    for (size_t depth = 0; depth < at.count; depth++)
        list_matches(outline, outline->branches.at[at.at[depth].branch].parent);
    /* Listing more rows has moved any ROW_REST on, so the search starts just before its place. */
    if (position_row(&at) == ROW_REST && direction > 0)
        vec_last(&at)->index--;

    bool found = false;
    for (size_t steps = 0, wraps = 0;
         at.count && !found && wraps < 2 && rows_walk_goes_on(outline->rows, steps); steps++) {
        if (!traverse(outline, &at, traversal, direction)) {
            go_to_end(outline, &at, traversal, -direction);
            wraps++;
        }
        found = position_row(&at) != ROW_REST &&
                outline->rows->matches[rows_function(outline->rows, position_row(&at))];
    }
    if (outline->cursor.count)
        position_aim(outline, &outline->cursor, vec_last(&outline->cursor)->index);
    if (found && !progress_cancelled())
        outline_jump_to(outline, position_row(&at));
    vec_free(&at);
    return found;
}
