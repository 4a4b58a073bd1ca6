#include "ui/panes/source/drawing.h"

#include "base/arithmetic.h"
#include "base/escape.h"
#include "model/sides.h"
#include "query/compare/noise.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/page.h"

enum { TAB_STOP = 8, SIDEWAYS_STEP = 16, MOST_NOTE_LINES = 3 };

void window_jump(struct code_window *window, size_t row)
{
    window->list.cursor = row;
    window->is_jumping = true;
    window->rows_wanted_above = 0;
}

void window_fit(struct code_window *window, size_t count, int height)
{
    struct list *list = &window->list;
    if (window->is_jumping) {
        const size_t lines = (size_t)MAX(height, 0);
        const size_t above = MIN(MAX(window->rows_wanted_above, lines / 4), lines * 3 / 4);
        list->top = list->cursor - MIN(list->cursor, above);
    }
    window->is_jumping = false;
    list_fit(list, count, height);
}

bool window_act(struct code_window *window, enum action action,
                bool (*has_cost)(void *context, size_t row), void *context)
{
    switch (action) {
    case ACTION_LEFT:
        window->left = MAX(window->left - SIDEWAYS_STEP, 0);
        return true;
    case ACTION_RIGHT:
        window->left += SIDEWAYS_STEP;
        return true;
    case ACTION_NEXT_SIBLING:
        list_find(&window->list, ACTION_NEXT_MATCH, has_cost, context);
        return true;
    case ACTION_PREVIOUS_SIBLING:
        list_find(&window->list, ACTION_PREVIOUS_MATCH, has_cost, context);
        return true;
    default:
        return list_act(&window->list, action);
    }
}

static bool shows_amounts(const struct ui_state *ui)
{
    return ui->share == SHARE_ABSOLUTE || state_metric(ui)->kind == METRIC_COUNT ||
           ui->analysis.shown->compared;
}

/* Lines are not tallied run by run, so only a comparison of two single runs can tell noise. */
static void draw_change(struct pen *pen, const struct ui_state *ui, struct margin_cost cost)
{
    const struct profile *shown = ui->analysis.shown;
    struct change change = change_of(cost.before.total, cost.now.total);
    if (!sides_have_spread(shown->sides))
        change.margin = noise_of_sampling(shown, ui->metric, change);
    pen_change(pen, state_metric(ui), change);
}

void draw_margin(struct pen *pen, const struct ui_state *ui, struct margin_cost cost, bool compares)
{
    const bool absolute = shows_amounts(ui);
    const int width = absolute ? AMOUNT_CELLS : SHARE_CELLS - 1;
    if (!cost.now.self && !cost.now.total && !cost.before.total) {
        pen_repeat(pen, STYLE_PLAIN, " ", 2 * width + (compares ? CHANGE_CELLS : 0));
        return;
    }

    const struct profile *basis =
        ui->share == SHARE_OF_ALL ? ui->analysis.whole : ui->analysis.shown;
    const int64_t whole = profile_magnitude(basis, ui->metric);
    const enum style self_style = ratio_of(cost.now.self, whole) >= 0.02 ? STYLE_HOT : STYLE_PLAIN;
    if (absolute) {
        pen_amount(pen, STYLE_PLAIN, state_metric(ui), cost.now.total, width);
        pen_amount(pen, self_style, state_metric(ui), cost.now.self, width);
    } else {
        pen_share(pen, STYLE_PLAIN, cost.now.total, whole, width);
        pen_share(pen, self_style, cost.now.self, whole, width);
    }

    if (compares)
        draw_change(pen, ui, cost);
}

/* A line with spaces for its tabs, cut where its highlight starts and ends. */
struct pieces {
    struct buffer text[3];
};

static struct pieces cut_line(struct text line, struct highlight highlight, int most_columns)
{
    struct pieces pieces = {0};
    for (uint32_t column = 1; line.length && column <= (uint32_t)most_columns;) {
        size_t piece = 0;
        if (highlight.first_column && column >= highlight.first_column)
            piece = column <= highlight.last_column ? 1 : 2;

        const char *start = line.at;
        if (utf8_take(&line) == '\t') {
            const uint32_t spaces = TAB_STOP - (column - 1) % TAB_STOP;
            buffer_repeat(&pieces.text[piece], ' ', spaces);
            column += spaces;
        } else {
            buffer_add(&pieces.text[piece], text_between(start, line.at));
            column++;
        }
    }
    return pieces;
}

void draw_code(struct pen *pen, struct text line, int left, enum style style,
               struct highlight highlight)
{
    /* Combining characters take no cell, so more are cut than could be seen. */
    struct pieces pieces = cut_line(line, highlight, 2 * (left + pen_room(pen) + 1));
    for (size_t i = 0; i < LENGTH(pieces.text); i++) {
        const struct text piece = buffer_text(&pieces.text[i]);
        const struct text hidden = text_head(piece, left);
        left = hidden.length < piece.length ? 0 : left - text_width(hidden, left);

        pen_text(pen, i == 1 ? highlight.style : style, text_after(piece, hidden.length));
        vec_free(&pieces.text[i]);
    }
}

void draw_note(struct area *area, enum style style, struct text note)
{
    for (int count = 1; note.length && count <= MOST_NOTE_LINES && area->height > 0; count++) {
        const bool is_last = count == MOST_NOTE_LINES || area->height == 1;
        const struct text line = is_last ? note : text_take_wrapped(&note, area->width - 2);
        struct pen pen = pen_on(area_take_top(area, 1), 0);
        pen_take(&pen, 1);
        pen_text(&pen, style, line);
    }
}

struct text shown_path(const char *path)
{
    struct text shown = text_of(path);
    text_take(&shown, "./");
    return shown;
}
