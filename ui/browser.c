#include "ui/browser.h"

#include "ui/state.h"
#include "ui/tabs/tabs.h"
#include "ui/ui.h"

#define USUAL_MIN 0.1

void browser_say(struct browser *browser, const char *format, ...)
{
    browser->message.count = 0;
    browser->message_is_error = false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&browser->message, format, arguments);
    va_end(arguments);
}

void browser_complain(struct browser *browser, struct error *error)
{
    browser_say(browser, "%s", error->message);
    browser->message_is_error = true;
    error_clear(error);
}

bool browser_act_on_tab(struct browser *browser, enum action action)
{
    const struct tab *tab = browser->tab;
    return tab->widget->act(browser, tab->state, action);
}

bool browser_act(struct browser *browser, enum action action)
{
    const struct slot *pane = &browser->pane;
    if (browser->pane_focused && pane->widget->act(browser, pane->state, action))
        return true;
    return !browser_pane_covers_all(browser) && browser_act_on_tab(browser, action);
}

static function_id selection_of(struct browser *browser, const struct widget *widget, void *state)
{
    return widget->selected ? widget->selected(browser, state) : NO_ID;
}

function_id browser_tab_selection(struct browser *browser)
{
    return selection_of(browser, browser->tab->widget, browser->tab->state);
}

function_id browser_selection(struct browser *browser)
{
    function_id function = NO_ID;
    if (browser->pane_focused)
        function = selection_of(browser, browser->pane.widget, browser->pane.state);
    return function != NO_ID ? function : browser_tab_selection(browser);
}

function_id browser_require_selection(struct browser *browser)
{
    const function_id function = browser_selection(browser);
    if (function == NO_ID)
        browser_say(browser, "Select a function first");
    return function;
}

void browser_select(struct browser *browser, function_id function)
{
    const struct tab *tab = browser->tab;
    if (function != NO_ID && tab->widget->select && browser_tab_selection(browser) != function)
        tab->widget->select(browser, tab->state, function);
}

const struct tab *browser_find_tab(const struct browser *browser, unsigned number)
{
    const size_t count = browser->tabs.count;
    size_t first = 0;
    if (browser->tab && browser->tab->number == number)
        first = (size_t)(browser->tab - browser->tabs.at) + 1;

    for (size_t i = 0; i < count; i++) {
        const struct tab *tab = &browser->tabs.at[(first + i) % count];
        if (tab->number == number)
            return tab;
    }
    return NULL;
}

void browser_show_tab(struct browser *browser, unsigned number)
{
    const struct tab *tab = browser_find_tab(browser, number);
    if (tab)
        browser->tab = tab;
}

void browser_show_tab_named(struct browser *browser, const char *name)
{
    for (size_t i = 0; i < browser->tabs.count; i++) {
        const struct tab *tab = &browser->tabs.at[i];
        const bool can_show = !tab->shows_census || browser->analysis.recipe.live;
        if (can_show && strcmp(tab->name, name) == 0)
            browser->tab = tab;
    }
}

void browser_open_pane(struct browser *browser, const struct widget *widget)
{
    const struct slot pane = {widget, memory_zeroed(1, widget->state_size)};
    if (widget->open && !widget->open(browser, pane.state)) {
        widget_close(widget, pane.state);
        return;
    }
    browser_close_pane(browser);
    browser->pane = pane;
    browser->pane_focused = widget->takes_focus;
}

void browser_close_pane(struct browser *browser)
{
    widget_close(browser->pane.widget, browser->pane.state);
    browser->pane = (struct slot){0};
    browser->pane_focused = false;
}

bool browser_pane_covers_all(const struct browser *browser)
{
    return browser->pane.widget && browser->pane.widget->covers_all;
}

static void select_by_name(struct browser *browser, const char *name)
{
    id_vec selected = {0};
    if (browser->analysis.shown)
        analysis_select(&browser->analysis, name, &selected);

    if (selected.count)
        browser_select(browser, selected.at[0]);
    else
        browser_say(browser, "There is no function called %s", name);
    vec_free(&selected);
}

static void start(struct browser *browser, const struct opening_state *state)
{
    state_start(browser, state->analysis, state->metric);
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        browser->orders[view] = state->orders[view];
    tabs_open(browser, NULL);
    if (state->warnings->count)
        browser_say(browser, "%s", state->warnings->listed.at[0]);
    if (state->function)
        select_by_name(browser, state->function);
}

static void handle(struct browser *browser, key_code key)
{
    if (key == RESIZE_KEY || key == UNKNOWN_KEY)
        return;
    browser->message.count = 0;
    const uint32_t generation = browser->generation;
    const struct tab *tab = browser->tab;
    const struct widget *pane = browser->pane.widget;
    busy_begin("Working", UNTIL_CANCELLED);
    if (browser->prompt.class)
        prompt_handle(browser, key);
    else
        dispatch(browser, key);
    /* Widgets learn their size and their rows as they are drawn, and keys typed ahead need both. */
    if (browser->generation != generation || browser->tab != tab || browser->pane.widget != pane)
        browser_compose(browser);
    if (!busy_end() && browser->generation == generation)
        browser_say(browser, "Cancelled");
}

void browse(struct session *session, const struct opening_state *state)
{
    struct browser browser = {.session = session,
                              .source_folder = state->source_folder,
                              .min = state->min < 0 ? USUAL_MIN : state->min,
                              .cutoff = state->cutoff,
                              .wanted = NO_ID};
    terminal_start();
    start(&browser, state);
    browser_draw(&browser);
    while (!browser.quitting) {
        handle(&browser, key_wait());
        /* Held keys never queue up behind drawing. */
        if (!browser.quitting && !key_is_waiting())
            prompt_settle(&browser);
        if (!browser.quitting && !key_is_waiting())
            browser_draw(&browser);
    }
    terminal_stop();
    browser_close_pane(&browser);
    tabs_close(&browser);
    state_free(&browser);
    vec_free(&browser.prompt.text);
    vec_free(&browser.prompt.note);
    vec_free(&browser.message);
}
