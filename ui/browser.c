#include "ui/browser.h"

#include "ui/state.h"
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
    const struct slot *tab = &browser->tabs[browser->tab];
    return tab->widget->act(browser, tab->state, action);
}

bool browser_act(struct browser *browser, enum action action)
{
    const struct slot *pane = &browser->pane;
    if (browser->pane_focused && pane->widget->act(browser, pane->state, action))
        return true;
    return !browser_pane_covers_all(browser) && browser_act_on_tab(browser, action);
}

static function_id selection_of(struct browser *browser, const struct slot *slot)
{
    return slot->widget->selected ? slot->widget->selected(browser, slot->state) : NO_ID;
}

function_id browser_tab_selection(struct browser *browser)
{
    return selection_of(browser, &browser->tabs[browser->tab]);
}

function_id browser_selection(struct browser *browser)
{
    const function_id in_pane =
        browser->pane_focused ? selection_of(browser, &browser->pane) : NO_ID;
    return in_pane != NO_ID ? in_pane : browser_tab_selection(browser);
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
    const struct slot *tab = &browser->tabs[browser->tab];
    if (function != NO_ID && tab->widget->select && browser_tab_selection(browser) != function)
        tab->widget->select(browser, tab->state, function);
}

static void fill_slot(struct slot *slot, const struct widget *widget)
{
    *slot = (struct slot){widget, widget ? memory_zeroed(1, widget->state_size) : NULL};
}

static void empty_slot(struct slot *slot)
{
    if (slot->widget && slot->widget->close)
        slot->widget->close(slot->state);
    free(slot->state);
    *slot = (struct slot){0};
}

static const struct widget *own_tab(const struct document *document)
{
    return document->heap.breakdown           ? &heap_tab
           : document->records                ? &hot_tab
           : document->lifetimes.groups.count ? &lifetimes_tab
                                              : NULL;
}

static enum tab first_tab(const struct browser *browser)
{
    const struct profile *shown = browser->analysis.shown;
    const struct recipe *recipe = &browser->analysis.recipe;
    if (!shown || (recipe->live && !recipe->compare && !recipe->filters.count))
        return TAB_OWN;
    return shown->graph || browser->session->document.records ? TAB_FLAT : TAB_TREE;
}

void browser_open_tabs(struct browser *browser, const struct widget *shown)
{
    static const struct widget *const of_profiles[] = {&tree_tab, &inverted_tab, &flat_tab,
                                                       &flame_tab};
    for (size_t tab = 0; tab < LENGTH(of_profiles); tab++)
        fill_slot(&browser->tabs[tab], browser->analysis.shown ? of_profiles[tab] : NULL);
    fill_slot(&browser->tabs[TAB_OWN], own_tab(&browser->session->document));
    if (!shown || browser->tabs[browser->tab].widget != shown)
        browser->tab = first_tab(browser);
}

void browser_close_tabs(struct browser *browser)
{
    for (size_t tab = 0; tab < TAB_COUNT; tab++)
        empty_slot(&browser->tabs[tab]);
}

void browser_open_pane(struct browser *browser, const struct widget *widget)
{
    struct slot pane;
    fill_slot(&pane, widget);
    if (widget->open && !widget->open(browser, pane.state)) {
        empty_slot(&pane);
        return;
    }
    browser_close_pane(browser);
    browser->pane = pane;
    browser->pane_focused = widget->takes_focus;
}

void browser_close_pane(struct browser *browser)
{
    empty_slot(&browser->pane);
    browser->pane_focused = false;
}

bool browser_pane_covers_all(const struct browser *browser)
{
    return browser->pane.widget && browser->pane.widget->covers_all;
}

static void select_by_name(struct browser *browser, const char *name)
{
    struct functions *functions = browser_functions(browser);
    for (function_id id = 0; id < functions_count(functions); id++) {
        if (function_is_called(functions, id, text_of(name))) {
            browser_select(browser, id);
            return;
        }
    }
    browser_say(browser, "There is no function called %s", name);
}

static void start(struct browser *browser, const struct opening_state *state)
{
    state_start(browser, state->analysis, state->metric);
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        browser->orders[view] = state->orders[view];
    browser_open_tabs(browser, NULL);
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
    const struct widget *tab = browser->tabs[browser->tab].widget, *pane = browser->pane.widget;
    busy_begin("Working", UNTIL_CANCELLED);
    if (browser->prompt.class)
        prompt_handle(browser, key);
    else
        dispatch(browser, key);
    /* Widgets learn their size and their rows as they are drawn, and keys typed ahead need both. */
    if (browser->generation != generation || browser->tabs[browser->tab].widget != tab ||
        browser->pane.widget != pane)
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
                              .tab = TAB_COUNT,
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
    browser_close_tabs(&browser);
    state_free(&browser);
    vec_free(&browser.prompt.text);
    vec_free(&browser.prompt.note);
    vec_free(&browser.message);
}
