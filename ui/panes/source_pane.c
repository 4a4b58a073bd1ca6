/* The code of the selected function, with costs in the margin. */
#include "ui/panes/source_pane.h"

#include "base/arithmetic.h"
#include "query/lines/lines.h"
#include "session/source_file.h"
#include "ui/state/state.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

enum { TAB_STOP = 8, SIDEWAYS_STEP = 16 };

struct source_text {
    bool is_looked_up;
    struct source_answer found;
    struct error error; /* why there is no path, no choice of paths or no text */
    struct buffer contents;
    VEC(struct text) lines;
};

struct source_pane {
    function_id function;
    uint32_t generation;
    struct span span;
    VEC(struct source_text) read; /* by source_file_id() */
    uint32_t file;
    VEC(struct cost) costs; /* by line, from 0 */
    bool costs_by_line;
    struct list list;
    struct list choices; /* shown instead of the code while it is not known which file that is */
    int left;            /* cells scrolled out of sight */
};

struct source_answer source_look_up(const struct ui_state *ui, function_id function,
                                    struct error *error)
{
    const struct text file = source_span(ui->session, function).file;
    if (!file.length) {
        if (ui->session->document.binaries.texts.count)
            fail(error,
                 "No source is known for this row: that takes the recorded program, built with -g");
        else
            fail(error, "The profile gives no source file for this row");
        return (struct source_answer){0};
    }

    const struct source_answer found = source_find(ui->session, ui->source_folder, function);
    if (!found.path && found.candidates.count == 0)
        fail(error, "Cannot find %.*s; --source DIR says where to look", TEXT_ARG(file));
    return found;
}

static bool is_asking(const struct source_pane *pane)
{
    return pane->read.at[pane->file].found.candidates.count > 0;
}

static void forget_files(struct source_pane *pane)
{
    for (struct source_text *text = pane->read.at; pane->read.count; pane->read.count--, text++) {
        source_candidates_free(&text->found.candidates);
        error_clear(&text->error);
        vec_free(&text->contents);
        vec_free(&text->lines);
    }
}

static void close_pane(void *state)
{
    struct source_pane *pane = state;
    forget_files(pane);
    vec_free(&pane->read);
    vec_free(&pane->costs);
}

static void read_file(const struct ui_state *ui, struct source_pane *pane)
{
    pane->file = source_file_id(ui->session, pane->function);
    vec_extend(&pane->read, (size_t)pane->file + 1);
    struct source_text *text = &pane->read.at[pane->file];
    if (text->is_looked_up)
        return;

    text->is_looked_up = true;
    text->found = source_look_up(ui, pane->function, &text->error);
    if (!text->found.path || !source_read(text->found.path, &text->contents, &text->error))
        return;

    struct text rest = buffer_text(&text->contents);
    text_take(&rest, "\xef\xbb\xbf");
    for (struct text line; text_take_line(&rest, &line);)
        vec_push(&text->lines, line);
}

static void book(struct source_pane *pane, uint32_t line, int64_t self, int64_t total)
{
    if (line == 0 || line > pane->costs.count)
        return;
    struct cost *cost = &pane->costs.at[line - 1];
    cost->self = saturating_add(cost->self, self);
    cost->total = saturating_add(cost->total, total);
}

static bool add_line_costs(const struct ui_state *ui, struct source_pane *pane)
{
    const char *file = functions_keep(state_functions(ui), pane->span.file);
    struct line_totals lines = lines_tally(ui->analysis.shown, ui->metric, BY_FILE_LINE);
    bool any = false;
    for (size_t i = 0; i < lines.rows.count; i++) {
        const struct line_total *line = &lines.rows.at[i];
        if (line->frame.file != file || line->frame.line == 0)
            continue;
        book(pane, line->frame.line, line->self, line->total);
        any = true;
    }
    vec_free(&lines.rows);
    return any;
}

/* Spans that start on one line nest, so their self costs add up and the largest total holds them.
 */
static void book_functions(struct ui_state *ui, struct source_pane *pane)
{
    struct outline *flat = state_outline(ui, VIEW_FLAT);
    const id_vec *rows = &outline_branch(flat, ROW_ROOT)->rows;
    for (size_t i = 0; i < rows->count; i++) {
        const function_id function = rows_function(flat->rows, rows->at[i]);
        const struct text location = function_at(state_functions(ui), function)->location;
        const struct span span = function == pane->function                   ? pane->span
                                 : text_has_prefix(location, pane->span.file) ? span_of(location)
                                                                              : (struct span){0};
        if (!text_equal(span.file, pane->span.file) || span.first_line == 0 ||
            span.first_line > pane->costs.count)
            continue;
        const struct cost cost = rows_cost(flat->rows, rows->at[i], ui->metric);
        struct cost *line = &pane->costs.at[span.first_line - 1];
        book(pane, span.first_line, cost.self, 0);
        line->total = MAX(MAX(line->total, cost.total), line->self);
    }
}

static void show(struct ui_state *ui, struct source_pane *pane, function_id function)
{
    if (pane->generation != ui->generation)
        forget_files(pane);
    const bool moved = function != pane->function || !pane->generation;
    pane->function = function;
    pane->generation = ui->generation;
    pane->span = source_span(ui->session, function);
    read_file(ui, pane);
    pane->list.count = pane->read.at[pane->file].lines.count;
    pane->costs.count = 0;
    vec_extend(&pane->costs, pane->list.count);
    pane->costs_by_line = pane->list.count && add_line_costs(ui, pane);
    if (pane->list.count && !pane->costs_by_line)
        book_functions(ui, pane);
    if (moved) {
        pane->list.cursor = pane->span.first_line - (pane->span.first_line > 0);
        pane->list.top = pane->list.cursor - MIN(pane->list.cursor, 2);
        pane->left = 0;
        pane->choices = (struct list){0};
    }
}

static struct source_pane *refreshed(struct ui_state *ui, void *state)
{
    struct source_pane *pane = state;
    const function_id function = state_selection(ui);
    if (function != pane->function || pane->generation != ui->generation)
        show(ui, pane, function);
    return pane;
}

static void draw_code(struct pen *pen, struct text line, int left, enum style style)
{
    struct buffer expanded = {0};
    int width = 0;
    while (line.length && width <= left + pen_room(pen)) {
        const struct text piece = text_take_until(&line, '\t');
        width += text_width(piece, left + pen_room(pen));
        buffer_add(&expanded, piece);
        buffer_repeat(&expanded, ' ', line.length ? (size_t)(TAB_STOP - width % TAB_STOP) : 0);
        width += TAB_STOP - width % TAB_STOP;
    }
    pen_text(pen, style,
             text_after(buffer_text(&expanded), text_head(buffer_text(&expanded), left).length));
    vec_free(&expanded);
}

static void draw_margin(const struct ui_state *ui, struct cost cost, int64_t whole, struct pen *pen)
{
    const bool absolute = ui->share == SHARE_ABSOLUTE || state_metric(ui)->kind == METRIC_COUNT;
    const int width = absolute ? AMOUNT_CELLS : SHARE_CELLS - 1;
    for (int self = 0; self < 2; self++) {
        const int64_t value = self ? cost.self : cost.total;
        const enum style style = self && ratio_of(value, whole) >= 0.02 ? STYLE_HOT : STYLE_PLAIN;
        if (cost.self == 0 && cost.total == 0)
            pen_repeat(pen, STYLE_PLAIN, " ", width);
        else if (absolute)
            pen_amount(pen, style, state_metric(ui), value, width);
        else
            pen_share(pen, style, value, whole, width);
    }
}

static struct text shown_path(const char *path)
{
    struct text shown = text_of(path);
    text_take(&shown, "./");
    return shown;
}

static void draw_question(struct source_pane *pane, struct area area, bool focused)
{
    const struct source_answer *found = &pane->read.at[pane->file].found;
    char *title = string_printf("Which file is %.*s?", TEXT_ARG(pane->span.file));
    pane_heading(&area, text_of(title), focused);
    free(title);

    if (area.height > 1) {
        struct pen pen = pen_on(area, 0);
        pen_printf(&pen, STYLE_QUIET, " %s the profile's names at their lines. %s chooses.",
                   found->several_fit ? "Several have" : "None has",
                   focused ? "Enter" : "Tab, then Enter,");
        area.top++;
        area.height--;
    }

    list_fit(&pane->choices, found->candidates.count, area.height);
    for (size_t i = pane->choices.top; i < list_end(&pane->choices); i++) {
        struct pen pen = list_begin_row(&pane->choices, area, i, focused);
        pen_text(&pen, STYLE_PLAIN, shown_path(found->candidates.at[i].path));
        pen_end_row(&pen);
    }
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct source_pane *pane = refreshed(ui, state);
    const struct source_text *text = &pane->read.at[pane->file];
    if (is_asking(pane)) {
        draw_question(pane, area, focused);
        return;
    }

    const struct text path = text->found.path ? shown_path(text->found.path) : TEXT("Source");
    char *title = string_printf(
        text->error.message ? "%.*s" : "%.*s: %stotal and self by %s", (int)path.length, path.at,
        ui->analysis.shown && state_metric(ui)->accuracy != ACCURACY_EXACT && !pane->costs_by_line
            ? "~"
            : "",
        pane->costs_by_line ? "line" : "function");
    pane_heading(&area, text_of(title), focused);
    free(title);
    if (text->error.message) {
        struct pen pen = pen_on(area, area.height > 1);
        pen_printf(&pen, STYLE_QUIET, " %s", text->error.message);
        return;
    }
    const int64_t whole = profile_magnitude(
        ui->share == SHARE_OF_ALL ? ui->analysis.whole : ui->analysis.shown, ui->metric);
    list_fit(&pane->list, text->lines.count, area.height);
    for (size_t i = pane->list.top; i < list_end(&pane->list); i++) {
        const bool in_span = i + 1 >= pane->span.first_line && i + 1 <= pane->span.last_line;
        struct pen pen = pen_begin_row(area, (int)(i - pane->list.top),
                                       focused && i == pane->list.cursor, focused);
        draw_margin(ui, pane->costs.at[i], whole, &pen);
        pen_printf(&pen, in_span ? STYLE_KEY : STYLE_QUIET, "%6zu%s ", i + 1,
                   in_span ? glyphs()->border : " ");
        draw_code(&pen, text->lines.at[i], pane->left, in_span ? STYLE_STRONG : STYLE_PLAIN);
        pen_end_row(&pen);
    }
}

static bool has_cost(void *state, size_t line)
{
    return ((struct source_pane *)state)->costs.at[line].total != 0;
}

void source_pane_choose(struct ui_state *ui, void *state)
{
    struct source_pane *pane = refreshed(ui, state);
    if (!is_asking(pane))
        return;

    const candidate_vec *candidates = &pane->read.at[pane->file].found.candidates;
    const size_t chosen = MIN(pane->choices.cursor, candidates->count - 1);
    source_choose(ui->session, pane->function, candidates->at[chosen].path);

    /* As if the pane had just opened, so that it goes to the function's first line. */
    pane->generation = 0;
    refreshed(ui, pane);
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct source_pane *pane = refreshed(ui, state);
    if (is_asking(pane) && action == ACTION_ENTER)
        source_pane_choose(ui, pane);
    else if (is_asking(pane))
        return list_act(&pane->choices, action);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        pane->left = MAX(pane->left + (action == ACTION_LEFT ? -SIDEWAYS_STEP : SIDEWAYS_STEP), 0);
    else if (action == ACTION_NEXT_SIBLING || action == ACTION_PREVIOUS_SIBLING)
        list_find(&pane->list,
                  action == ACTION_NEXT_SIBLING ? ACTION_NEXT_MATCH : ACTION_PREVIOUS_MATCH,
                  has_cost, pane);
    else
        return list_act(&pane->list, action);
    return true;
}

uint32_t source_pane_line(const void *state)
{
    const struct source_pane *pane = state;
    return pane->list.count ? (uint32_t)pane->list.cursor + 1 : 0;
}

const struct widget source_pane = {.name = "Source",
                                   .hints =
                                       "? help,JK costly lines,hl sideways,o edit,Tab view,q close",
                                   .state_size = sizeof(struct source_pane),
                                   .close = close_pane,
                                   .draw = draw,
                                   .act = act};
