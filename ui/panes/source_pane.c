/* The code of the selected function, with costs in the margin. */
#include "ui/panes/source_pane.h"

#include "base/arithmetic.h"
#include "session/source_file.h"
#include "ui/state/state.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

enum { TAB_STOP = 8, SIDEWAYS_STEP = 16 };

struct source_text {
    char *path;
    struct error error; /* why there is no path or no text */
    struct buffer contents;
    VEC(struct text) lines;
};

struct source_pane {
    function_id function;
    uint32_t generation;
    struct span span;
    struct interner files;        /* as the profile names them */
    VEC(struct source_text) read; /* by file */
    uint32_t file;
    VEC(struct cost) costs; /* by line, from 0 */
    bool costs_by_line;
    struct list list;
    int left; /* cells scrolled out of sight */
};

char *source_path_of(const struct ui_state *ui, struct text file, struct error *error)
{
    char *path = file.length ? source_find(ui->session, ui->source_folder, file) : NULL;
    if (!file.length)
        fail(error,
             ui->session->document.binaries.texts.count
                 ? "No source is known for this row: that takes the recorded program, built with -g"
                 : "The profile gives no source file for this row");
    else if (!path)
        fail(error, "Cannot find %.*s; --source DIR says where to look", TEXT_ARG(file));
    return path;
}

static void forget_files(struct source_pane *pane)
{
    for (struct source_text *text = pane->read.at; pane->read.count; pane->read.count--, text++) {
        free(text->path);
        error_clear(&text->error);
        vec_free(&text->contents);
        vec_free(&text->lines);
    }
    interner_free(&pane->files);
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
    pane->file = interner_add(&pane->files, pane->span.file);
    if (pane->file < pane->read.count)
        return;
    struct source_text text = {0};
    text.path = source_path_of(ui, pane->span.file, &text.error);
    if (text.path && source_read(text.path, &text.contents, &text.error)) {
        struct text rest = buffer_text(&text.contents), line;
        text_take(&rest, "\xef\xbb\xbf");
        while (text_take_line(&rest, &line))
            vec_push(&text.lines, line);
    }
    vec_push(&pane->read, text);
}

static void book(struct source_pane *pane, uint32_t line, int64_t self, int64_t total)
{
    if (line == 0 || line > pane->costs.count)
        return;
    struct cost *cost = &pane->costs.at[line - 1];
    cost->self = saturating_add(cost->self, self);
    cost->total = saturating_add(cost->total, total);
}

/* A profile's line costs know nothing of filters, so they stand only while there are none. */
static bool book_lines(const struct ui_state *ui, struct source_pane *pane)
{
    const struct document *document = &ui->session->document;
    const struct file_lines *lines = &document->lines;
    if (!lines->lines.count || ui->analysis.recipe.filters.count)
        return false;
    const metric_id metric =
        metrics_find(&document->profile->metrics, text_of(state_metric(ui)->name));
    const char *file = functions_keep(state_functions(ui), pane->span.file);
    bool any = false;
    for (size_t i = 0; metric < lines->metric_count && i < lines->lines.count; i++) {
        const struct source_line *line = &lines->lines.at[i];
        if (line->file != file)
            continue;
        const int64_t cost = lines->values.at[i * lines->metric_count + metric];
        book(pane, line->number, line->of_calls ? 0 : cost, cost);
        any = true;
    }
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
    pane->costs_by_line = pane->list.count && book_lines(ui, pane);
    if (pane->list.count && !pane->costs_by_line)
        book_functions(ui, pane);
    if (moved) {
        pane->list.cursor = pane->span.first_line - (pane->span.first_line > 0);
        pane->list.top = pane->list.cursor - MIN(pane->list.cursor, 2);
        pane->left = 0;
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

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct source_pane *pane = refreshed(ui, state);
    const struct source_text *text = &pane->read.at[pane->file];
    struct text path = text_of(text->path ? text->path : "Source");
    text_take(&path, "./");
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

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct source_pane *pane = refreshed(ui, state);
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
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
