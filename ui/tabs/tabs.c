#include "ui/tabs/tabs.h"

#include "ui/tabs/table_tab.h"

#include <assert.h>

/* The tabs that are no tables. Those are listed in query/tables/kinds.c. */
static const struct view_tab {
    unsigned number;
    const struct widget *widget;
    /* Optional, for a view that needs something else than costs by function. */
    bool (*is_in)(const struct document *document);
    const char *needs; /* ends the message "This file has no ..." */
} view_tabs[] = {
    {TAB_TREE, &tree_tab, NULL, "costs by function"},
    {TAB_INVERTED, &inverted_tab, NULL, "costs by function"},
    {TAB_FLAT, &flat_tab, NULL, "costs by function"},
    {TAB_FLAME, &flame_tab, NULL, "costs by function"},
};

static bool can_fill(const struct browser *browser, const struct view_tab *view)
{
    if (view->is_in)
        return view->is_in(&browser->session->document);
    return browser->analysis.shown != NULL;
}

static struct tab view_tab_create(const struct view_tab *view)
{
    return (struct tab){.widget = view->widget,
                        .state = memory_zeroed(1, view->widget->state_size),
                        .name = view->widget->name,
                        .hints = view->widget->hints,
                        .number = view->number};
}

static void add_tabs(struct browser *browser, unsigned number)
{
    for (size_t i = 0; i < LENGTH(view_tabs); i++)
        if (view_tabs[i].number == number && can_fill(browser, &view_tabs[i]))
            vec_push(&browser->tabs, view_tab_create(&view_tabs[i]));

    for (const struct table_kind *const *kind = table_kinds; *kind; kind++)
        if ((*kind)->tab == number && (*kind)->is_in(&browser->session->document))
            vec_push(&browser->tabs, table_tab_create(*kind));
}

static unsigned most_useful_tab(const struct browser *browser)
{
    const struct profile *shown = browser->analysis.shown;
    const struct recipe *recipe = &browser->analysis.recipe;
    if (!shown)
        return browser->tabs.at[0].number;

    /* The heap's own tab would not show a filter or a second file. */
    if (recipe->live && !recipe->compare && !recipe->filters.count)
        return DOCUMENT_TAB;

    /* The tree of a call graph is an estimate, and that of LLVM's records is only of inlining. */
    if (shown->graph || browser->session->document.records)
        return TAB_FLAT;
    return TAB_TREE;
}

void tabs_open(struct browser *browser, const char *name)
{
    assert(browser->tabs.count == 0);
    for (unsigned number = 1; number <= LAST_TAB; number++)
        add_tabs(browser, number);
    assert(browser->tabs.count > 0);

    browser->tab = NULL;
    if (name)
        browser_show_tab_named(browser, name);
    if (!browser->tab)
        browser_show_tab(browser, most_useful_tab(browser));
}

void tabs_close(struct browser *browser)
{
    for (size_t i = 0; i < browser->tabs.count; i++)
        widget_close(browser->tabs.at[i].widget, browser->tabs.at[i].state);
    vec_free(&browser->tabs);
    browser->tab = NULL;
}

static const char *need_of(unsigned number)
{
    for (size_t i = 0; i < LENGTH(view_tabs); i++)
        if (view_tabs[i].number == number)
            return view_tabs[i].needs;

    for (const struct table_kind *const *kind = table_kinds; *kind; kind++)
        if ((*kind)->tab == number)
            return (*kind)->needs;
    return NULL;
}

void tabs_explain_absence(struct browser *browser, unsigned number)
{
    if (number == DOCUMENT_TAB)
        browser_say(browser, "Only heap, LLVM and lifetime profiles have a view of their own");
    else if (need_of(number))
        browser_say(browser, "This file has no %s", need_of(number));
    else
        browser_say(browser, "There is no view %u", number);
}
