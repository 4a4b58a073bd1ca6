#include "ui/tabs/tabs.h"

#include "query/samples/choose.h"
#include "ui/tabs/outline_common.h"
#include "ui/tabs/table_tab.h"
#include "ui/tabs/time_common.h"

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
    {TAB_TIMELINE, &timeline_tab, document_has_timeline, NULL},
    {TAB_TIMELINE, &flame_chart_tab, document_has_timed_samples, NULL},
};

static bool can_fill(const struct ui_state *ui, const struct view_tab *view)
{
    if (view->is_in)
        return view->is_in(&ui->session->document);
    return ui->analysis.shown != NULL;
}

static struct tab view_tab_create(const struct view_tab *view)
{
    return (struct tab){.widget = view->widget,
                        .state = memory_zeroed(1, view->widget->state_size),
                        .name = view->widget->name,
                        .hints = view->widget->hints,
                        .number = view->number};
}

static void add_tabs(struct ui_state *ui, unsigned number)
{
    for (size_t i = 0; i < LENGTH(view_tabs); i++)
        if (view_tabs[i].number == number && can_fill(ui, &view_tabs[i]))
            vec_push(&ui->tabs, view_tab_create(&view_tabs[i]));

    for (const struct table_kind *const *kind = table_kinds; *kind; kind++)
        if ((*kind)->tab == number && (*kind)->is_in(&ui->session->document))
            vec_push(&ui->tabs, table_tab_create(*kind));
}

/* Such as ticky counters. */
static bool counts_without_callers(const struct profile *profile)
{
    const struct tree *tree = &profile->tree;
    for (node_id node = tree->first; node < tree->limit; node++)
        if (tree->end[node] != node + 1)
            return false;
    return tree->limit - tree->first > 1 && metrics_find_count(&profile->metrics) != NO_ID;
}

static unsigned most_useful_tab(const struct ui_state *ui)
{
    const struct profile *shown = ui->analysis.shown;
    const struct recipe *recipe = &ui->analysis.recipe;
    const struct runtime *runtime = ui->session->document.runtime;

    /* Without the collector's events, an eventlog's timeline has the most to show. */
    if (!shown && runtime && (runtime->has_collector || runtime->phases.count))
        return RUNTIME_TAB;
    if (!shown)
        return ui->tabs.at[0].number;

    /* The heap's own tab would not show a filter or a second file. */
    if (recipe->shows_census && !recipe->compare && filters_choose_only_time(&recipe->filters))
        return DOCUMENT_TAB;

    /* The tree of a call graph is an estimate, and that of LLVM's records is only of inlining. */
    if (shown->graph || ui->session->document.records)
        return TAB_FLAT;
    if (counts_without_callers(shown))
        return TAB_FLAT;
    return TAB_TREE;
}

static void keep_state(struct ui_state *ui, struct tab *old)
{
    for (size_t i = 0; old->widget->outlives_growth && i < ui->tabs.count; i++) {
        struct tab *tab = &ui->tabs.at[i];
        if (strcmp(tab->name, old->name) != 0)
            continue;

        void *fresh = tab->state;
        tab->state = old->state;
        old->state = fresh;
    }
}

void tabs_open(struct ui_state *ui, const char *name)
{
    struct tab *old = ui->tabs.at;
    const size_t old_count = ui->tabs.count;
    memset(&ui->tabs, 0, sizeof ui->tabs);
    for (unsigned number = 1; number <= LAST_TAB; number++)
        add_tabs(ui, number);
    assert(ui->tabs.count > 0);

    for (size_t i = 0; i < old_count; i++) {
        keep_state(ui, &old[i]);
        widget_close(old[i].widget, old[i].state);
    }
    free(old);

    ui->tab = NULL;
    if (name)
        state_show_tab_named(ui, name);
    if (!ui->tab)
        state_show_tab(ui, most_useful_tab(ui));
}

void tabs_close(struct ui_state *ui)
{
    for (size_t i = 0; i < ui->tabs.count; i++)
        widget_close(ui->tabs.at[i].widget, ui->tabs.at[i].state);
    vec_free(&ui->tabs);
    ui->tab = NULL;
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

void tabs_explain_absence(struct ui_state *ui, unsigned number)
{
    if (number == DOCUMENT_TAB)
        state_say(ui, "Only heap, LLVM and lifetime profiles have a view of their own");
    else if (number == TAB_TIMELINE)
        state_say(ui, "There is no timeline: %s", why_no_times(&ui->session->document));
    else if (number == RUNTIME_TAB && ui->session->document.runs)
        state_say(ui, "There is no Runtime view: %s", why_no_times(&ui->session->document));
    else if (need_of(number))
        state_say(ui, "This file has no %s", need_of(number));
    else
        state_say(ui, "There is no view %u", number);
}
