/* The tree, inverted and flat tabs: one outline widget over three row sources. */
#include "base/progress.h"
#include "ui/tabs/columns.h"
#include "ui/tabs/outline_common.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "units/amount.h"

#include <stdio.h>

/* The cells that a name is sure to get, however deep its row. */
enum { NAME_CELLS = 24 };

struct outline_tab {
    struct area area; /* as last drawn */
    uint32_t generation;
    int steps;   /* of one row each, since it was last drawn */
    size_t base; /* the depth that stands at the left edge */
    int indent;  /* cells for each level */
};

struct window {
    position top;
    size_t shallowest, deepest;
    struct lookalikes lookalikes;
};

/* Sets `at` to so many rows from the cursor, and returns how many there were. */
static int step_from_cursor(struct outline *outline, position *at, int direction, int most)
{
    position_copy(at, &outline->cursor);
    int steps = 0;
    while (steps < most && position_step(outline, at, direction))
        steps++;
    return steps;
}

static void survey_rows(struct outline *outline, struct window *window, int height)
{
    window->shallowest = window->deepest = outline->cursor.count - 1;

    position at = {0};
    position_copy(&at, &window->top);
    for (int line = 0; line < height; line++) {
        if (line > 0 && !position_step(outline, &at, 1))
            break;
        window->shallowest = MIN(window->shallowest, at.count - 1);
        window->deepest = MAX(window->deepest, at.count - 1);
        if (vec_last(&at)->row != ROW_REST)
            lookalikes_add(&window->lookalikes, outline->rows->profile->functions,
                           rows_function(outline->rows, vec_last(&at)->row));
    }
    vec_free(&at);
}

/* Finds the first visible row. The cursor keeps its line where it can, with a margin, and the
 * window is never left half empty above the end of the outline. */
static struct window place_window(struct outline *outline, int height)
{
    const int margin = MIN(2, (height - 1) / 2);
    const int wished = outline->line == LINE_UNPLACED ? height * 3 / 5 : outline->line;
    const int line = MAX(margin, MIN(wished, height - 1 - margin));

    struct window window = {0};
    const int below = step_from_cursor(outline, &window.top, 1, height - 1);
    outline->line = step_from_cursor(outline, &window.top, -1, MAX(line, height - 1 - below));
    outline->height = height;

    survey_rows(outline, &window, height);
    return window;
}

/* Slides the indentation sideways, when the cursor's row has left it or has come from afar. */
static void slide(struct outline_tab *tab, const struct window *window, size_t depth, int room,
                  bool jumped)
{
    const size_t spare = (size_t)MAX(room - NAME_CELLS, 2);
    const bool shows_cursor =
        tab->indent && depth >= tab->base && depth <= tab->base + spare / (size_t)tab->indent;
    const bool could_return_to_root = tab->base && 2 * window->deepest <= spare;
    if (shows_cursor && !jumped && !could_return_to_root)
        return;

    const size_t span = window->deepest - window->shallowest;
    tab->indent = 2 * span <= spare ? 2 : 1;

    const size_t levels = spare / (size_t)tab->indent;
    if (window->deepest <= levels)
        tab->base = 0;
    else if (span <= levels)
        tab->base = window->shallowest;
    else
        tab->base = MAX(window->shallowest, depth - MIN(depth, levels * 2 / 3));
}

/* A row that is too shallow or too deep to stand at its own indentation gives its depth. */
static void draw_indent(const struct outline_tab *tab, size_t depth, enum style style,
                        struct pen *pen)
{
    char *label =
        string_printf("%s%zu", depth < tab->base ? glyphs()->shallower : glyphs()->deeper, depth);
    const int gutter = tab->base ? 1 + snprintf(NULL, 0, "%zu", tab->base) : 1;
    const int most = MAX(pen_room(pen) - NAME_CELLS + 4, gutter);
    const int cells = depth < tab->base ? gutter : gutter + (int)(depth - tab->base) * tab->indent;
    if (depth < tab->base || cells > most)
        pen_right(pen, STYLE_QUIET, text_of(label), MIN(cells, most));
    else
        pen_repeat(pen, style, " ", cells);
    free(label);
}

static const char *fold_mark(struct outline *outline, const struct step *step)
{
    if (step->row == ROW_REST || !rows_has_children(outline->rows, step->row))
        return " ";
    return outline_is_open(outline, step) ? glyphs()->open : glyphs()->closed;
}

static bool hides_match(const struct ui_state *ui, const struct rows *rows, struct chain chain)
{
    row_id row = rows_parent(rows, chain.last);
    for (; ui->search.matches && row != chain.first; row = rows_parent(rows, row))
        if (search_has(&ui->search, rows_function(rows, row)))
            return true;
    return false;
}

static void draw_chain(struct ui_state *ui, const struct window *window, const struct rows *rows,
                       struct chain chain, struct pen *pen)
{
    struct name_style style = state_names(ui);
    style.lookalikes = &window->lookalikes;
    const function_id first = rows_function(rows, chain.first);
    if (chain.length == 1) {
        pen_function(pen, style, first);
        return;
    }

    const struct chain_names names = {first, rows_function(rows, chain.last), chain.length - 2,
                                      hides_match(ui, rows, chain)};
    pen_chain(pen, style, &names);
}

static void draw_name(struct ui_state *ui, const struct outline_tab *tab, struct outline *outline,
                      const struct window *window, struct pen *pen)
{
    const position *at = &window->top;
    const struct step *step = vec_last(at);
    const size_t depth = at->count - 1;
    const enum style style = step->row == ROW_REST ? STYLE_QUIET : STYLE_PLAIN;
    pen_string(pen, style, " ");
    if (outline->rows->view != VIEW_FLAT) {
        draw_indent(tab, depth, style, pen);
        pen_string(pen, style, fold_mark(outline, step));
    }
    pen_string(pen, style, " ");

    if (step->row != ROW_REST) {
        draw_chain(ui, window, outline->rows, outline_chain(outline, step), pen);
        return;
    }
    const struct branch *branch = &outline->branches.at[step->branch];
    const double cut = outline->is_summary ? outline_cut(outline, branch->parent) : 0;
    pen_printf(pen, STYLE_QUIET, "(%zu %sunder %g%%)", branch->rows.count - branch->listed,
               branch->listed ? "more " : "", MAX(ui->min, cut));
}

static void draw_name_headings(struct ui_state *ui, const struct outline_tab *tab,
                               const struct outline *outline, struct pen *pen)
{
    const struct order *order = &outline->order;
    const function_id first =
        rows_function(outline->rows, outline->branches.at[outline->cursor.at[0].branch].rows.at[0]);
    const struct function *function = function_at(state_functions(ui), first);
    const int direction = order->reversed ? 1 : -1;

    pen_repeat(pen, STYLE_HEADING, " ", 2);
    pen_heading(pen, function->flags & FUNCTION_COST_CENTRE ? "Cost centre" : "Function", 0,
                order->field == FIELD_NAME ? direction : 0);
    if (outline->rows->view == VIEW_INVERTED)
        pen_string(pen, STYLE_HEADING, ", callers");
    if (tab->base)
        pen_printf(pen, STYLE_HEADING, "  (depth %zu)", tab->base);
    if (pen_room(pen) > 9 && (function->module.length || order->field == FIELD_MODULE))
        pen_heading(pen, "Module", pen_room(pen) - 1, order->field == FIELD_MODULE ? direction : 0);
    pen_fill(pen, STYLE_HEADING);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct outline_tab *tab = state;
    struct outline *outline = state_current_outline(ui);
    struct pen heading = pen_on(area_take_top(&area, area.height > 1), 0);
    const bool jumped = outline->line == LINE_UNPLACED || area.width != tab->area.width ||
                        tab->generation != ui->generation;
    tab->generation = ui->generation;
    tab->area = area;
    if (area.height == 0 || outline_tab_draw_empty(ui, area))
        return;

    struct columns columns;
    columns_choose(&columns, ui, outline, area.width);
    int room = area.width - 5;
    for (size_t i = 0; i < columns.count; i++)
        room -= columns.at[i].width;

    struct window window = place_window(outline, area.height);
    /* A slide redraws every name, which is too dear for one step on a slow link. */
    if (jumped || tab->steps != 1)
        slide(tab, &window, outline->cursor.count - 1, room, jumped);
    tab->steps = 0;

    pen_repeat(&heading, STYLE_HEADING, " ", 1);
    columns_draw_headings(&columns, &outline->order, &heading);
    draw_name_headings(ui, tab, outline, &heading);

    for (int line = 0; line < area.height && (line == 0 || position_step(outline, &window.top, 1));
         line++) {
        struct pen pen = pen_begin_row(area, line, line == outline->line, focused);
        columns_draw(&columns, ui, outline, &window.top, &pen);
        draw_name(ui, tab, outline, &window, &pen);
        pen_end_row(&pen);
    }
    lookalikes_free(&window.lookalikes);
    vec_free(&window.top);
}

static void go_right(struct ui_state *ui, struct outline *outline)
{
    const struct step *step = vec_last(&outline->cursor);
    if (step->row == ROW_REST)
        outline_list_rest(outline);
    else if (outline_is_open(outline, step))
        outline_tab_descend(ui, 1);
    else
        outline_open(outline);
}

static void go_left(struct outline *outline)
{
    const struct step *step = vec_last(&outline->cursor);
    if (outline_is_open(outline, step))
        outline_set_open(outline, step->row, false);
    else if (outline->cursor.count > 1)
        outline_jump_to(outline, step[-1].row);
}

static void toggle_fold(struct ui_state *ui, struct outline *outline)
{
    if (outline_real_row(outline) == ROW_ROOT ||
        !(outline_unfold(outline) || outline_refold(outline)))
        state_say(ui, "There is no chain of frames to fold here");
}

static void change_order(struct ui_state *ui, const struct outline_tab *tab,
                         struct outline *outline, enum action action)
{
    struct order *order = &ui->orders[outline->rows->view];
    struct columns columns;
    columns_choose(&columns, ui, outline, tab->area.width);
    if (action == ACTION_SORT)
        *order = columns_next_order(&columns, order);
    else
        order->reversed = !order->reversed;
    state_rearrange(ui);
    if (outline->rows->profile->compared)
        state_go_to_top(ui, outline->rows->view);
}

static bool move(struct outline_tab *tab, struct outline *outline, enum action action)
{
    const int distance = action_distance(action, tab->area.height);
    const int line = outline->line;
    if (action == ACTION_UP || action == ACTION_DOWN)
        tab->steps++;

    if (action == ACTION_FIRST || action == ACTION_LAST) {
        outline_move_to_end(outline, distance > 0 ? 1 : -1);
        if (!progress_cancelled())
            outline->line = LINE_UNPLACED;
    } else if (action == ACTION_NEXT_SIBLING || action == ACTION_PREVIOUS_SIBLING) {
        outline_move_to_sibling(outline, distance);
    } else if (outline_move(outline, distance) && abs(distance) > 1) {
        outline->line = line;
    }
    return distance != 0;
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct outline *outline = state_current_outline(ui);
    if (outline->cursor.count == 0)
        return false;
    if (action == ACTION_RIGHT || (action == ACTION_ENTER && outline_row(outline) == ROW_REST))
        go_right(ui, outline);
    else if (action == ACTION_LEFT)
        go_left(outline);
    else if (action == ACTION_OPEN_ALL)
        outline_open_all(outline);
    else if (action == ACTION_CLOSE_ALL)
        outline_close_all(outline);
    else if (action == ACTION_FOLD)
        toggle_fold(ui, outline);
    else if (action == ACTION_SORT || action == ACTION_REVERSE)
        change_order(ui, state, outline, action);
    else
        return move(state, outline, action) || outline_tab_act(ui, action);
    return true;
}

#define OUTLINE_TAB(title, enter)                                                         \
    {                                                                                     \
        .name = (title),                                                                  \
        .hints = "? help,/ search," enter ",u undo,c callers,v source,x export,q quit,: " \
                 "command,i details,z unfold,m hide,s sort",                              \
        .state_size = sizeof(struct outline_tab), .outlives_growth = true, .draw = draw,  \
        .act = act, .selected = outline_tab_selected, .select = outline_tab_select,       \
        .status = outline_tab_status                                                      \
    }

const struct widget tree_tab = OUTLINE_TAB("Tree", "Enter zoom");
const struct widget inverted_tab = OUTLINE_TAB("Inverted", "Enter focus");
const struct widget flat_tab = OUTLINE_TAB("Flat", "Enter focus");
