/* Commands that choose a time from any tab. */
#include "query/samples/choose.h"
#include "query/samples/time_text.h"
#include "ui/commands/commands.h"
#include "ui/state/time_moves.h"

static bool require_times(struct ui_state *ui)
{
    struct error error = {0};
    if (document_check_times(&ui->session->document, &error))
        return true;

    state_complain(ui, &error);
    return false;
}

/* So that the timeline opens on what was chosen. */
static void mark_chosen_time(struct ui_state *ui)
{
    const time_range_vec *ranges = &ui->analysis.selection.ranges;
    if (ranges->count == 1)
        time_set_mark(time_state_of(ui), ranges->at[0]);
}

/* Text with no ".." in it is a pattern for spans, and none at all means the whole run. */
static void accept_time(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    const struct text text = text_trim(buffer_text(&browser->prompt.text));
    const filter_vec *filters = &ui->analysis.recipe.filters;
    if (text.length == 0 && !filters_have(filters, FILTER_TIME) &&
        !filters_have(filters, FILTER_DURING))
        return;

    const struct document *document = &ui->session->document;
    const bool may_have_spans = document->tracks.spans.count > 0 || document->runs;
    const bool names_spans = may_have_spans && !text_find(text, "..");
    if (time_choose(ui, names_spans ? FILTER_DURING : FILTER_TIME, text))
        mark_chosen_time(ui);
}

void ask_for_time(struct browser *browser, int unused)
{
    (void)unused;
    static const struct prompt_class asking = {.accept = accept_time};
    struct ui_state *ui = &browser->ui;
    if (!ui->session->document.runs && !require_times(ui))
        return;

    browser->pane_focused = false;
    prompt_open(&browser->prompt, &asking, "Time: ", TEXT(""));
    buffer_add_string(&browser->prompt.note, "such as 1.5s..2s or 25%..");
    if (ui->session->document.tracks.spans.count)
        buffer_add_string(&browser->prompt.note, ", or a span's name");
}

void choose_next_span(struct browser *browser, int direction)
{
    struct ui_state *ui = &browser->ui;
    if (!require_times(ui))
        return;

    struct time_state *time = time_state_of(ui);
    const time_range_vec *chosen = &ui->analysis.selection.ranges;
    if (chosen->count) {
        time_set_mark(time, chosen->at[0]);
    } else {
        time->place.is_marking = false;
        time_move_to(time, time->extent.start);
    }

    if (time_step_span(ui, span_levels_main(&time->levels), direction))
        time_choose_range(ui, time->place.mark);
}

void explain_magnifying(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (require_times(ui))
        state_say(ui, "That key zooms in the timeline, which 6 shows");
}

void mark_baseline(struct browser *browser, int unused)
{
    struct ui_state *ui = &browser->ui;
    const struct document *document = &ui->session->document;
    const time_range_vec *chosen = &ui->analysis.selection.ranges;

    if (chosen->count == 1 && !ui->analysis.recipe.shows_census)
        time_toggle_baseline(ui, chosen->at[0]);
    else if (document->heap.censuses.count || !document_has_timeline(document))
        mark_census(browser, unused);
    else
        state_say(ui, "Mark a range in the timeline, which 6 shows, and press b there");
}
