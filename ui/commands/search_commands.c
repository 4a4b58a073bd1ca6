/* Search as you type, and the keep filter, which is typed the same way. */
#include "base/progress.h"
#include "ui/commands/commands.h"

static struct search_origin origin_of_search(struct ui_state *ui)
{
    const struct outline *outline = state_current_outline(ui);
    if (!outline)
        return (struct search_origin){.function = state_selection(ui)};
    return (struct search_origin){.row = outline_real_row(outline),
                                  .line = outline->line,
                                  .journal_length = outline->journal.count};
}

/* Each keystroke starts from where the cursor stood, with what the last one opened closed again. */
static void return_to_origin(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    struct outline *outline = state_current_outline(ui);
    if (!outline) {
        state_select(ui, browser->search_origin.function);
        return;
    }
    outline_roll_back(outline, browser->search_origin.journal_length);
    outline_go_to(outline, browser->search_origin.row);
    outline->line = browser->search_origin.line;
}

/* `at` is past the end of the text for a fault that has no place in it. */
static void note_fault(struct prompt *prompt, const struct error *error, size_t at)
{
    buffer_add_string(&prompt->note, error->message);
    if (at <= prompt->text.count)
        buffer_printf(&prompt->note, ", at %zu", at);

    /* Something is missing at the end, so the last character is picked out. */
    if (at > 0 && at == prompt->text.count)
        at--;
    prompt->error_at = at;
}

static bool changed(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    struct prompt *prompt = &browser->prompt;
    struct error error = {0};
    size_t error_at = prompt->text.count + 1;
    const bool is_valid = state_search(ui, buffer_string(&prompt->text), &error, &error_at);

    if (!progress_cancelled()) {
        return_to_origin(browser);
        prompt->note.count = 0;
        prompt->error_at = SIZE_MAX;
        if (!is_valid)
            note_fault(prompt, &error, error_at);
    }
    error_clear(&error);

    if (is_valid && ui->search.pattern) {
        state_act_on_tab(ui, ACTION_BEST_MATCH);
        state_describe_matches(ui, &prompt->note);
    }
    return !progress_cancelled();
}

static bool step_through_matches(struct browser *browser, key_code key)
{
    if (key == UP_KEY || key == DOWN_KEY) {
        state_act_on_tab(&browser->ui, key == DOWN_KEY ? ACTION_NEXT_MATCH : ACTION_PREVIOUS_MATCH);
        return true;
    }

    /* A pattern with a fault stays to be mended. */
    return key == ENTER_KEY && browser->prompt.error_at != SIZE_MAX;
}

static void cancel(struct browser *browser)
{
    state_clear_search(&browser->ui);
    return_to_origin(browser);
}

static void accept_search(struct browser *browser)
{
    if (browser->prompt.text.count == 0)
        state_clear_search(&browser->ui);
}

static void accept_keep(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    state_clear_search(ui);

    const struct text pattern = buffer_text(&browser->prompt.text);
    if (pattern.length == 0 || !history_add_filter(ui, FILTER_KEEP, pattern, false))
        return;
    if (ui->tab->ignores_filters)
        state_show_tab(ui, TAB_TREE);
}

static bool tab_searches_its_own_names(struct ui_state *ui)
{
    const struct tab *tab = ui->tab;
    struct buffer found = {0};
    const bool describes =
        tab->widget->describe_matches && tab->widget->describe_matches(ui, tab->state, &found);
    vec_free(&found);
    return describes;
}

void start_search(struct browser *browser, int purpose)
{
    static const struct prompt_class searching = {step_through_matches, changed, accept_search,
                                                  cancel};
    static const struct prompt_class keeping = {step_through_matches, changed, accept_keep, cancel};
    struct ui_state *ui = &browser->ui;
    const bool needs_profile = purpose == FOR_KEEP || !tab_searches_its_own_names(ui);
    if (needs_profile && !require_profile(ui))
        return;

    browser->search_origin = origin_of_search(ui);
    browser->pane_focused = false;
    if (purpose == FOR_SEARCH)
        prompt_open(&browser->prompt, &searching, "/", TEXT(""));
    else
        prompt_open(&browser->prompt, &keeping,
                    "Keep stacks that match: ", text_of(ui->search.typed ? ui->search.typed : ""));
}

void explain_no_match(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (ui->search.pattern)
        state_say(ui, "No row in this view matches %s", ui->search.typed);
    else
        state_say(ui, "There is no search; / starts one");
}
