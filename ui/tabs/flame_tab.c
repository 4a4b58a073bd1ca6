/* The flame graph, hanging from its root. It shares the outline, and so the cursor, of the tree or
 * of the inverted view. */
#include "base/arithmetic.h"
#include "query/compare/noise.h"
#include "ui/tabs/flame_frames.h"
#include "ui/tabs/outline_common.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

/* When the cursor's frame would be narrower than this, an ancestor is magnified to fill the width.
 */
enum { NARROWEST_CURSOR = 3 };

struct flame_tab {
    size_t first_depth;
    int height;
};

struct flame_frame {
    row_id row;
    size_t depth; /* 0 for a top row */
    double left, width;
};

struct flame {
    struct ui_state *ui;
    struct outline *outline;
    struct area area;
    size_t first_depth;
    VEC(struct flame_frame) pending;
};

/* A comparison's frame is as wide as both sides together, so that what is gone still shows. */
static double size_of(const struct flame *flame, row_id row)
{
    struct rows *rows = flame->outline->rows;
    const struct profile *profile = rows->profile;
    double size = 0;
    for (metric_id metric = flame->ui->metric; metric < profile->metrics.count;
         metric += profile_metric_count(profile))
        size += (double)(row == ROW_ROOT ? (uint64_t)profile_magnitude(profile, metric)
                                         : magnitude_of(rows_cost(rows, row, metric).weight));
    return size;
}

static struct frame_look look_of(const struct flame *flame, row_id row)
{
    struct rows *rows = flame->outline->rows;
    const function_id function = rows_function(rows, row);
    if (!rows->profile->compared || search_has(&flame->ui->search, function))
        return flame_frame_look(flame->ui, function);

    const struct change change = noise_test_row(rows, row, flame->ui->metric, FIELD_TOTAL);
    if (change.after == change.before || change_is_noise(change))
        return (struct frame_look){STYLE_FRAME_NEUTRAL, ""};
    if (change.after > change.before)
        return (struct frame_look){STYLE_FRAME_WORSE, "+"};
    return (struct frame_look){STYLE_FRAME_BETTER, "-"};
}

static void draw_frame(const struct flame *flame, const struct flame_frame *frame)
{
    const bool is_cursor = frame->row == outline_real_row(flame->outline);
    const int left = MIN((int)(frame->left + 0.5), flame->area.width - 1);
    struct pen line = pen_on(flame->area, (int)(frame->depth - flame->first_depth));
    pen_take(&line, left);
    struct pen pen =
        pen_take(&line, MAX((int)(frame->left + frame->width + 0.5) - left, is_cursor));
    if (pen_room(&pen) > 0)
        flame_frame_draw(flame->ui, rows_function(flame->outline->rows, frame->row),
                         look_of(flame, frame->row), is_cursor, pen);
}

static bool is_on_path(const struct flame *flame, const struct flame_frame *frame)
{
    const position *cursor = &flame->outline->cursor;
    return frame->depth < cursor->count && cursor->at[frame->depth].row == frame->row;
}

static void push_children(struct flame *flame, const struct flame_frame *parent, size_t depth)
{
    const double whole = size_of(flame, parent->row), right = parent->left + parent->width;
    const struct branch *branch = outline_branch(flame->outline, parent->row);
    struct flame_frame cursor_frame = {.row = ROW_ROOT};
    double left = parent->left;
    for (size_t i = 0; i < branch->listed; i++) {
        const double width =
            whole > 0 ? parent->width * size_of(flame, branch->rows.at[i]) / whole : 0;
        const struct flame_frame frame = {branch->rows.at[i], depth, left,
                                          MIN(width, right - left)};
        if (is_on_path(flame, &frame))
            cursor_frame = frame;
        else if (frame.width >= 0.25)
            vec_push(&flame->pending, frame);
        left += frame.width;
    }
    /* It goes under the others, to be drawn after them. */
    if (cursor_frame.row != ROW_ROOT) {
        vec_push(&flame->pending, cursor_frame);
        *vec_last(&flame->pending) = flame->pending.at[0];
        flame->pending.at[0] = cursor_frame;
    }
}

/* How many of the cursor's ancestors are drawn at full width. */
static size_t magnified_levels(const struct flame *flame, size_t depth)
{
    const position *cursor = &flame->outline->cursor;
    const double cells =
        size_of(flame, cursor->at[depth].row) * flame->area.width / NARROWEST_CURSOR;
    size_t levels = 0;
    while (levels < depth && size_of(flame, levels ? cursor->at[levels - 1].row : ROW_ROOT) > cells)
        levels++;
    return levels;
}

static void draw_frames(struct flame *flame, size_t levels)
{
    struct flame_frame root = {ROW_ROOT, 0, 0, flame->area.width};
    for (; root.depth < levels; root.depth++) {
        root.row = flame->outline->cursor.at[root.depth].row;
        draw_frame(flame, &root);
    }
    push_children(flame, &root, levels);
    while (flame->pending.count) {
        const struct flame_frame frame = flame->pending.at[--flame->pending.count];
        draw_frame(flame, &frame);
        if (frame.depth + 1 < flame->first_depth + (size_t)flame->area.height)
            push_children(flame, &frame, frame.depth + 1);
    }
    vec_free(&flame->pending);
}

static void draw_heading(const struct flame *flame, size_t levels, struct pen pen)
{
    struct rows *rows = flame->outline->rows;
    pen_printf(&pen, STYLE_HEADING, " Width is %s%s",
               rows_accuracy(rows, flame->ui->metric) == ACCURACY_EXACT ? "" : "~",
               state_metric(flame->ui)->name);
    if (rows->profile->compared)
        pen_string(&pen, STYLE_HEADING, " before and after; + grew, - shrank");
    if (rows->view == VIEW_INVERTED)
        pen_string(&pen, STYLE_HEADING, "; inverted, with callers below");
    if (flame->first_depth)
        pen_printf(&pen, STYLE_HEADING, "; from depth %zu", flame->first_depth);
    if (levels) {
        pen_string(&pen, STYLE_HEADING, "; magnified to ");
        pen_text(&pen, STYLE_HEADING,
                 function_label(rows->profile->functions,
                                rows_function(rows, flame->outline->cursor.at[levels - 1].row)));
    }
    pen_fill(&pen, STYLE_HEADING);
}

/* The row that sums the small ones is no frame. */
static void leave_rest_row(struct outline *outline)
{
    if (outline_row(outline) != ROW_REST)
        return;

    row_id row = outline_real_row(outline);
    if (row == ROW_ROOT)
        row = outline_branch(outline, ROW_ROOT)->rows.at[0];
    outline_go_to(outline, row);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    (void)focused;
    struct flame_tab *tab = state;
    struct outline *outline = state_current_outline(ui);
    const struct pen heading = pen_on(area_take_top(&area, area.height > 1), 0);
    if (area.height == 0 || outline_tab_draw_empty(ui, area))
        return;

    leave_rest_row(outline);
    const size_t depth = outline->cursor.count - 1;
    tab->height = area.height;
    tab->first_depth = flame_scroll(tab->first_depth, depth, area.height);

    struct flame flame = {ui, outline, area, tab->first_depth, {0}};
    const size_t levels = magnified_levels(&flame, depth);
    draw_heading(&flame, levels, heading);
    draw_frames(&flame, levels);
}

/* Down for a positive number, and up for a negative one. */
static void move_levels(struct ui_state *ui, struct outline *outline, int levels)
{
    outline_tab_descend(ui, levels);
    while (levels < 0 && outline_move_to_parent(outline))
        levels++;
    outline->line = LINE_UNPLACED;
}

static void invert(struct ui_state *ui)
{
    const function_id function = state_selection(ui);
    ui->flame_is_inverted = !ui->flame_is_inverted;
    state_select(ui, function);
}

/* The keys keep their directions on the screen. Where a frame has no neighbour, left and right
 * go to its parent and its child, as they do in the tree. */
static bool act(struct ui_state *ui, void *state, enum action action)
{
    const struct flame_tab *tab = state;
    struct outline *outline = state_current_outline(ui);
    const int distance = action_distance(action, tab->height);

    if (action == ACTION_NEXT_SIBLING || action == ACTION_PREVIOUS_SIBLING) {
        outline_move_along_level(outline, distance);
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        const int direction = action == ACTION_RIGHT ? 1 : -1;
        if (!outline_move_along_level(outline, direction))
            move_levels(ui, outline, direction);
    } else if (action == ACTION_REVERSE) {
        invert(ui);
    } else if (distance != 0) {
        move_levels(ui, outline, distance);
    } else {
        return outline_tab_act(ui, action);
    }
    return true;
}

const struct widget flame_tab = {
    .name = "Flame",
    .outlives_growth = true,
    .hints = "? help,arrows move,/ search,Enter zoom,u undo,c callers,x export,q quit,I invert",
    .state_size = sizeof(struct flame_tab),
    .draw = draw,
    .act = act,
    .selected = outline_tab_selected,
    .select = outline_tab_select,
    .status = outline_tab_status};
