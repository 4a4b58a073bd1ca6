#include "ui/browser.h"

#include <assert.h>

void browser_open_pane(struct browser *browser, const struct widget *widget)
{
    void *state = memory_zeroed(1, widget->state_size);
    if (widget->open && !widget->open(&browser->ui, state)) {
        widget_close(widget, state);
        return;
    }

    browser_close_pane(browser);
    browser->pane = (struct pane){widget, state};
    browser->pane_focused = widget->takes_focus;
}

void browser_close_pane(struct browser *browser)
{
    widget_close(browser->pane.widget, browser->pane.state);
    widget_close(browser->covered.widget, browser->covered.state);
    browser->pane = browser->covered = (struct pane){0};
    browser->pane_focused = browser->covered_was_focused = false;
}

void browser_cover_pane(struct browser *browser, const struct widget *widget)
{
    assert(!browser->covered.widget && !widget->open);
    browser->covered = browser->pane;
    browser->covered_was_focused = browser->pane_focused;
    browser->pane = (struct pane){widget, memory_zeroed(1, widget->state_size)};
    browser->pane_focused = widget->takes_focus;
}

void browser_leave_pane(struct browser *browser)
{
    widget_close(browser->pane.widget, browser->pane.state);
    browser->pane = browser->covered;
    browser->pane_focused = browser->covered_was_focused;
    browser->covered = (struct pane){0};
    browser->covered_was_focused = false;
}

void browser_toggle_pane(struct browser *browser, const struct widget *widget)
{
    if (browser->pane.widget == widget)
        browser_close_pane(browser);
    else
        browser_open_pane(browser, widget);
}

bool browser_pane_covers_all(const struct browser *browser)
{
    return browser->pane.widget && browser->pane.widget->covers_all;
}

bool browser_act(struct browser *browser, enum action action)
{
    const struct pane *pane = &browser->pane;
    if (browser->pane_focused && pane->widget->act(&browser->ui, pane->state, action)) {
        const bool is_choice = action == ACTION_ENTER || action == ACTION_SORT;
        if (is_choice && pane->widget->closes_on_choice)
            browser_close_pane(browser);
        return true;
    }
    return !browser_pane_covers_all(browser) && state_act_on_tab(&browser->ui, action);
}

function_id browser_selection(struct browser *browser)
{
    const struct pane *pane = &browser->pane;
    function_id function = NO_ID;
    if (browser->pane_focused && pane->widget->selected)
        function = pane->widget->selected(&browser->ui, pane->state);
    return function != NO_ID ? function : state_selection(&browser->ui);
}

function_id browser_require_selection(struct browser *browser)
{
    const function_id function = browser_selection(browser);
    state_require_function(&browser->ui, function);
    return function;
}
