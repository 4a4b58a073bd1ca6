#include "ui/panes/source/instruction_view.h"

#include "formats/scan/scan.h"
#include "ui/panes/source/drawing.h"

#include <inttypes.h>

void instruction_view_clear(struct instruction_view *view)
{
    listing_free(&view->listing);
    error_clear(&view->error);
    recorded_code_close(&view->code);
}

static void go_to_rank(struct instruction_view *view, size_t rank)
{
    view->rank = rank;
    window_jump(&view->window, view->listing.hottest.at[rank]);
}

void instruction_view_open(struct instruction_view *view, struct subject *subject)
{
    listing_free(&view->listing);
    error_clear(&view->error);
    view->code.session = subject->costs.session;
    listing_make(&view->listing, &view->code, &subject->costs, subject->function, &view->error);

    view->window = (struct code_window){.list.count = view->listing.rows.count};
    if (view->listing.hottest.count)
        go_to_rank(view, 0);
}

void instruction_view_refresh(struct instruction_view *view, struct subject *subject)
{
    const struct code_window old = view->window;
    instruction_view_open(view, subject);

    /* In code that has changed, the old place means nothing. */
    if (old.list.count == view->listing.rows.count)
        view->window = old;
}

struct source_place instruction_view_place(const struct instruction_view *view)
{
    const size_t count = view->listing.rows.count;
    size_t row = view->window.list.cursor;
    if (row < count && view->listing.rows.at[row].kind == LISTING_SYMBOL)
        row++;
    return row < count ? view->listing.rows.at[row].place : (struct source_place){0};
}

/* To the hottest instruction, or from there on to the next hottest. */
static void step_through_hottest(struct instruction_view *view, struct ui_state *ui)
{
    const id_vec *hottest = &view->listing.hottest;
    if (hottest->count == 0)
        return;

    const bool is_there =
        view->rank < hottest->count && hottest->at[view->rank] == view->window.list.cursor;
    go_to_rank(view, is_there ? (view->rank + 1) % hottest->count : 0);
    state_say(ui, "Instruction %zu of this function's %zu, by cost", view->rank + 1,
              hottest->count);
}

static bool has_cost(void *context, size_t row)
{
    return ((struct listing *)context)->rows.at[row].cost.total != 0;
}

bool instruction_view_act(struct instruction_view *view, struct ui_state *ui, enum action action)
{
    if (action != ACTION_HOT_PATH)
        return window_act(&view->window, action, has_cost, &view->listing);
    step_through_hottest(view, ui);
    return true;
}

/* "file:line", and the line itself if its file is at hand. */
static void draw_line(struct pen *pen, const struct instruction_view *view, struct subject *subject,
                      const struct listing_row *row)
{
    const struct text file = text_of(row->place.file);
    const bool is_inlined = row->kind == LISTING_INLINED;
    pen_printf(pen, STYLE_KEY, "  %s%.*s:%u  ", is_inlined ? "  inlined " : "",
               TEXT_ARG(path_base_name(file)), row->place.line);

    const struct source_text *text = source_texts_get(&subject->texts, subject->function, file);
    if (row->place.line <= text->lines.count)
        draw_code(pen, text_trim(text->lines.at[row->place.line - 1]), view->window.left,
                  is_inlined ? STYLE_QUIET : STYLE_STRONG, (struct highlight){0});
}

static void draw_row(struct pen *pen, const struct instruction_view *view,
                     const struct ui_state *ui, struct subject *subject,
                     const struct listing_row *row)
{
    if (row->kind == LISTING_SYMBOL) {
        draw_code(pen, text_of(row->text), view->window.left, STYLE_HEADING, (struct highlight){0});
        return;
    }

    draw_margin(pen, ui, (struct margin_cost){.now = row->cost}, false);
    if (row->kind == LISTING_INSTRUCTION) {
        pen_printf(pen, STYLE_QUIET, "  %8" PRIx64 "  ", row->address);
        draw_code(pen, text_of(row->text), view->window.left, STYLE_PLAIN, (struct highlight){0});
    } else {
        draw_line(pen, view, subject, row);
    }
}

static void draw_heading(const struct instruction_view *view, const struct ui_state *ui,
                         struct area *area, bool focused)
{
    /* The addresses of two builds have nothing to do with each other. */
    struct buffer title = {0};
    buffer_printf(&title, "Instructions: %stotal and self", view->listing.is_estimate ? "~" : "");
    if (ui->analysis.shown->compared)
        buffer_add_string(&title, ", without the baseline");
    if (view->listing.symbols_left_out)
        buffer_printf(&title, "; %zu colder copies not listed", view->listing.symbols_left_out);
    pane_heading(area, buffer_text(&title), focused);
    vec_free(&title);
}

void instruction_view_draw(struct instruction_view *view, const struct ui_state *ui,
                           struct subject *subject, struct area area, bool focused)
{
    if (view->error.message) {
        pane_heading(&area, TEXT("Instructions"), focused);
        area_take_top(&area, area.height > 1);
        draw_note(&area, STYLE_QUIET, text_of(view->error.message));
        return;
    }

    draw_heading(view, ui, &area, focused);
    if (view->listing.may_be_rebuilt && area.height > 2)
        draw_note(&area, STYLE_NOTICE,
                  TEXT("The program is newer than the profile, so this may be other code"));

    const struct list *list = &view->window.list;
    window_fit(&view->window, view->listing.rows.count, area.height);
    for (size_t i = list->top; i < list_end(list); i++) {
        struct pen pen = list_begin_row(list, area, i, focused);
        draw_row(&pen, view, ui, subject, &view->listing.rows.at[i]);
        pen_end_row(&pen);
    }
}
