/* Search as you type, and the keep filter, which is typed the same way. */
#include "base/progress.h"
#include "ui/commands/commands.h"

/* Each keystroke starts from where the cursor stood, with what the last one opened closed again. */
static void return_to_origin(struct browser *browser)
{
    struct outline *outline = state_current_outline(browser);
    if (!outline) {
        browser_select(browser, browser->search.origin.function);
        return;
    }
    outline_roll_back(outline, browser->search.origin.journal);
    outline_go_to(outline, browser->search.origin.row);
    outline->line = browser->search.origin.line;
}

static bool changed(struct browser *browser)
{
    struct prompt *prompt = &browser->prompt;
    struct error error = {0};
    size_t error_at = SIZE_MAX - 1;
    const bool is_sound = search_set(browser, buffer_string(&prompt->text), &error, &error_at);
    if (!progress_cancelled()) {
        return_to_origin(browser);
        prompt->note.count = 0;
        prompt->error_at =
            is_sound ? SIZE_MAX : error_at - (error_at > 0 && error_at == prompt->text.count);
        if (!is_sound)
            buffer_printf(&prompt->note, error_at <= prompt->text.count ? "%s, at %zu" : "%s",
                          error.message, error_at);
    }
    if (is_sound && browser->search.pattern) {
        browser_act_on_tab(browser, ACTION_BEST_MATCH);
        search_describe(browser, &prompt->note);
    }
    error_clear(&error);
    return !progress_cancelled();
}

static bool step_through_matches(struct browser *browser, key_code key)
{
    if (key == UP_KEY || key == DOWN_KEY)
        browser_act_on_tab(browser, key == DOWN_KEY ? ACTION_NEXT_MATCH : ACTION_PREVIOUS_MATCH);
    /* A pattern with a fault stays to be mended. */
    return key == UP_KEY || key == DOWN_KEY ||
           (key == ENTER_KEY && browser->prompt.error_at != SIZE_MAX);
}

static void cancel(struct browser *browser)
{
    search_clear(browser);
    return_to_origin(browser);
}

static void accept_search(struct browser *browser)
{
    if (browser->prompt.text.count == 0)
        search_clear(browser);
}

static void accept_keep(struct browser *browser)
{
    search_clear(browser);
    if (browser->prompt.text.count &&
        state_add_filter(browser, FILTER_KEEP, buffer_text(&browser->prompt.text), false) &&
        browser->tab->ignores_filters)
        browser_show_tab(browser, TAB_TREE);
}

static bool tab_searches_its_own_names(struct browser *browser)
{
    const struct tab *tab = browser->tab;
    struct buffer found = {0};
    const bool describes =
        tab->widget->describe_matches && tab->widget->describe_matches(browser, tab->state, &found);
    vec_free(&found);
    return describes;
}

void start_search(struct browser *browser, int purpose)
{
    static const struct prompt_class searching = {step_through_matches, changed, accept_search,
                                                  cancel};
    static const struct prompt_class keeping = {step_through_matches, changed, accept_keep, cancel};
    struct search *search = &browser->search;
    const bool needs_profile = purpose == FOR_KEEP || !tab_searches_its_own_names(browser);
    if (needs_profile && !require_profile(browser))
        return;
    const struct outline *outline = state_current_outline(browser);
    search->origin.function = browser_tab_selection(browser);
    if (outline) {
        search->origin.row = outline_real_row(outline);
        search->origin.line = outline->line;
        search->origin.journal = outline->journal.count;
    }
    browser->pane_focused = false;
    if (purpose == FOR_SEARCH)
        prompt_open(&browser->prompt, &searching, "/", TEXT(""));
    else
        prompt_open(&browser->prompt, &keeping,
                    "Keep stacks that match: ", text_of(search->source ? search->source : ""));
}

void explain_no_match(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->search.pattern)
        browser_say(browser, "No row in this view matches %s", browser->search.source);
    else
        browser_say(browser, "There is no search; / starts one");
}
