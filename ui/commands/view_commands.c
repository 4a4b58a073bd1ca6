/* Commands that change how the profile is shown. */
#include "ui/commands/commands.h"
#include "ui/tabs/tabs.h"

bool require_profile(struct browser *browser)
{
    if (!browser->analysis.shown)
        browser_say(browser, "This file has no costs by function");
    return browser->analysis.shown != NULL;
}

static bool set_live(struct browser *browser, bool live)
{
    struct recipe recipe = browser->analysis.recipe;
    recipe.live = live;
    return live == browser->analysis.recipe.live || state_change(browser, &recipe);
}

/* A function that one tab lacks, such as one with no self cost, is still wanted in the next. */
void show_tab(struct browser *browser, int number)
{
    const struct tab *tab = browser_find_tab(browser, (unsigned)number);
    if (!tab) {
        tabs_explain_absence(browser, (unsigned)number);
        return;
    }

    const function_id selected = browser_tab_selection(browser);
    if (selected != browser->settled_for || browser->wanted == NO_ID)
        browser->wanted = selected;
    if (tab->shows_census && !set_live(browser, true))
        return;

    browser->tab = tab;
    browser_select(browser, browser->wanted);
    browser->settled_for = browser_tab_selection(browser);
}

static bool is_wanted(const struct metric *metric, int want, bool by_name)
{
    if (want == WANT_TIME)
        return by_name ? strcmp(metric->name, "time") == 0 : metric->nanoseconds != 0;
    if (want == WANT_BYTES)
        return strcmp(metric->unit, "bytes") == 0 && (!by_name || strstr(metric->name, "alloc"));
    return metric->kind == METRIC_COUNT;
}

static metric_id find_wanted(const struct browser *browser, const struct metrics *metrics, int want)
{
    if (want == WANT_NEXT)
        return (metrics_find(metrics, text_of(browser_metric(browser)->name)) + 1) % metrics->count;
    for (int by_name = 1; by_name >= 0; by_name--)
        for (metric_id id = 0; id < metrics->count; id++)
            if (is_wanted(&metrics->at[id], want, by_name))
                return id;
    return NO_ID;
}

void choose_metric(struct browser *browser, int want)
{
    static const char *const wanted[] = {"time", "allocation", "entries or calls"};
    if (!require_profile(browser))
        return;
    const struct document *document = &browser->session->document;
    const struct metrics metrics = browser->analysis.recipe.compare && !document->heap.breakdown
                                       ? browser->analysis.shown->metrics
                                       : document_metrics(document);
    const metric_id id = find_wanted(browser, &metrics, want);
    if (id == NO_ID || (want == WANT_NEXT && metrics.count == 1)) {
        browser_say(browser, "This profile has no %s", id == NO_ID ? wanted[want] : "other metric");
        return;
    }
    const bool live = document->heap.breakdown && id + 1 == metrics.count;
    if (!set_live(browser, live))
        return;
    const metric_id shown =
        metrics_find(&browser->analysis.shown->metrics, text_of(metrics.at[id].name));
    if (shown != NO_ID && shown != browser->metric)
        state_set_metric(browser, shown);
    if (!live && browser->tab->shows_census)
        browser_show_tab(browser, TAB_TREE);
}

void cycle_share(struct browser *browser, int unused)
{
    (void)unused;
    browser->share = (browser->share + 1) % SHARE_MODE_COUNT;
}

void cycle_threshold(struct browser *browser, int unused)
{
    (void)unused;
    static const double stops[] = {0.01, 0.1, 1, 5, 0};
    size_t next = 0;
    while (stops[next] > 0 && stops[next] <= browser->min)
        next++;
    if (!require_profile(browser))
        return;
    browser->min = stops[next];
    state_rearrange(browser);
    if (browser->min > 0)
        browser_say(browser, "Rows under %g%% are folded", browser->min);
    else
        browser_say(browser, "Every row is listed");
}

void toggle_full_names(struct browser *browser, int unused)
{
    (void)unused;
    browser->full_names = !browser->full_names;
}

static const struct heap *require_censuses(struct browser *browser)
{
    const struct heap *heap = &browser->session->document.heap;
    if (heap->censuses.count == 0)
        browser_say(browser, "This profile has no heap censuses");
    return heap->censuses.count ? heap : NULL;
}

void step_census(struct browser *browser, int distance)
{
    if (require_censuses(browser))
        state_step_census(browser, distance);
}

void mark_census(struct browser *browser, int unused)
{
    (void)unused;
    const struct heap *heap = require_censuses(browser);
    struct recipe recipe = browser->analysis.recipe;
    if (!heap)
        return;
    const size_t census = recipe_census(&recipe, heap);
    recipe.base_census = recipe.base_census == census ? NO_CENSUS : census;
    recipe.live = true;
    if (state_change(browser, &recipe) && recipe.base_census != NO_CENSUS)
        browser_say(browser, "Census %zu is the baseline: move to another to see what grew",
                    census + 1);
}

void toggle_pane(struct browser *browser, int which)
{
    static const struct widget *const panes[] = {&callers_pane, &source_pane, &details_pane,
                                                 &threads_pane, &help_pane,   &warnings_pane};
    if (browser->pane.widget == panes[which])
        browser_close_pane(browser);
    else
        browser_open_pane(browser, panes[which]);
}

void switch_focus(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->pane.widget)
        browser->pane_focused = !browser->pane_focused;
    else
        browser_say(browser, "No pane is open; c, v and i each open one");
}

void back_out(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->pane.widget)
        browser_close_pane(browser);
    else if (browser->search.pattern)
        search_clear(browser);
    else if (!state_travel(browser, -1))
        browser_say(browser, "There is nothing to undo; q quits");
}

void quit(struct browser *browser, int manner)
{
    if (manner == CLOSE_FIRST && browser->pane.widget)
        browser_close_pane(browser);
    else
        browser->quitting = true;
}

void redraw(struct browser *browser, int unused)
{
    (void)browser, (void)unused;
    screen_repaint();
}
