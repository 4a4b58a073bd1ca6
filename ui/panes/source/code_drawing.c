#include "ui/panes/source/code_view.h"
#include "ui/panes/source/drawing.h"

static void draw_question(struct code_view *view, struct area area, bool focused)
{
    const struct source_answer *found = &view->text->found;
    char *title = string_printf("Which file is %.*s?", TEXT_ARG(view->file));
    pane_heading(&area, text_of(title), focused);
    free(title);

    if (area.height > 1) {
        struct pen pen = pen_on(area_take_top(&area, 1), 0);
        pen_printf(&pen, STYLE_QUIET, " %s the profile's names at their lines. %s chooses.",
                   found->several_fit ? "Several have" : "None has",
                   focused ? "Enter" : "Tab, then Enter,");
    }

    list_fit(&view->choices, found->candidates.count, area.height);
    for (size_t i = view->choices.top; i < list_end(&view->choices); i++) {
        struct pen pen = list_begin_row(&view->choices, area, i, focused);
        pen_text(&pen, STYLE_PLAIN, shown_path(found->candidates.at[i].path));
        pen_end_row(&pen);
    }
}

static void draw_heading(const struct code_view *view, const struct ui_state *ui, struct area *area,
                         bool focused)
{
    struct buffer title = {0};
    buffer_add(&title, shown_path(view->text->found.path));
    buffer_printf(&title, ": %s%s by %s", view->margin.is_estimate ? "~" : "",
                  ui->analysis.shown->compared ? "total, self and change" : "total and self",
                  view->margin.is_by_line ? "line" : "function");
    pane_heading(area, buffer_text(&title), focused);
    vec_free(&title);
}

static bool is_in_span(const struct code_view *view, size_t line)
{
    return line >= view->span.first_line && line <= view->span.last_line &&
           text_equal(view->file, view->span.file);
}

/* A span of several lines is a whole definition, which needs less to stand out. */
static struct highlight highlight_of(const struct span *span, size_t line, bool has_columns)
{
    struct highlight highlight = {1, UINT32_MAX, STYLE_STRONG};
    if (!has_columns || !span->first_column)
        return highlight;

    if (line == span->first_line)
        highlight.first_column = span->first_column;
    if (line == span->last_line)
        highlight.last_column = span->last_column;
    if (span->first_line == span->last_line)
        highlight.style = STYLE_MATCH;
    return highlight;
}

static void draw_lines(struct code_view *view, const struct ui_state *ui, struct area area,
                       bool focused)
{
    /* Other formats give at most the column where a function starts. */
    const bool has_columns =
        function_at(state_functions(ui), view->owner)->flags & FUNCTION_COST_CENTRE;
    const struct list *list = &view->window.list;
    window_fit(&view->window, view->text->lines.count, area.height);

    for (size_t i = list->top; i < list_end(list) && area.height > 0; i++) {
        /* With costs by line the cursor says which is the hottest, even before it has the keys. */
        const bool is_cursor = i == list->cursor && (focused || view->margin.is_by_line);
        struct pen pen = pen_begin_row(area, (int)(i - list->top), is_cursor, focused);
        draw_margin(&pen, ui, view->margin.lines.at[i], ui->analysis.shown->compared);

        struct highlight highlight = {0};
        if (is_in_span(view, i + 1)) {
            highlight = highlight_of(&view->span, i + 1, has_columns);
            pen_printf(&pen, STYLE_KEY, "%6zu%s ", i + 1, glyphs()->border);
        } else {
            pen_printf(&pen, STYLE_QUIET, "%6zu  ", i + 1);
        }
        draw_code(&pen, view->text->lines.at[i], view->window.left, STYLE_PLAIN, highlight);
        pen_end_row(&pen);
    }
}

void code_view_draw(struct code_view *view, const struct ui_state *ui, struct area area,
                    bool focused)
{
    const struct source_text *text = view->text;
    if (code_view_is_asking(view)) {
        draw_question(view, area, focused);
    } else if (text->error.message) {
        pane_heading(&area, text->found.path ? shown_path(text->found.path) : TEXT("Source"),
                     focused);
        area_take_top(&area, area.height > 1);
        draw_note(&area, STYLE_QUIET, text_of(text->error.message));
        if (view->suggests_instructions)
            draw_note(&area, STYLE_QUIET, TEXT("V shows its instructions"));
        draw_note(&area, STYLE_QUIET, buffer_text(&view->note));
    } else {
        draw_heading(view, ui, &area, focused);
        if (area.height > 2)
            draw_note(&area, STYLE_NOTICE, buffer_text(&view->note));
        draw_lines(view, ui, area, focused);
    }
}
