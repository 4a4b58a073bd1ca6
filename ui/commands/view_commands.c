/* Commands that change how the profile is shown. */
#include "cli/plan.h"
#include "ui/commands/commands.h"
#include "ui/panes/source/source_pane.h"
#include "ui/tabs/tabs.h"

bool require_profile(struct ui_state *ui)
{
    if (!ui->analysis.shown)
        state_say(ui, "This file has no costs by function");
    return ui->analysis.shown != NULL;
}

static bool set_live(struct ui_state *ui, bool live)
{
    struct recipe recipe = ui->analysis.recipe;
    recipe.shows_census = live;
    return live == ui->analysis.recipe.shows_census || state_change(ui, &recipe);
}

/* A tree may open on a row whose cost is all in its calls. The user has not chosen that row, and
 * in a list by self cost it would lead to the far end. */
static bool is_on_opening_fan(struct ui_state *ui)
{
    struct outline *outline = state_current_outline(ui);
    if (!outline || outline->opened_on == ROW_ROOT || outline_row(outline) != outline->opened_on)
        return false;

    const struct cost cost = rows_cost(outline->rows, outline->opened_on, ui->metric);
    return cost.self < cost.total / 10;
}

/* A function that one tab lacks, such as one with no self cost, is still wanted in the next. */
void show_tab(struct browser *browser, int number)
{
    struct ui_state *ui = &browser->ui;
    const struct tab *tab = state_find_tab(ui, (unsigned)number);
    if (!tab) {
        tabs_explain_absence(ui, (unsigned)number);
        return;
    }

    const function_id selected = state_selection(ui);
    if (selected != browser->substitute || browser->carried == NO_ID)
        browser->carried = selected;
    if (tab->shows_census && !set_live(ui, true))
        return;

    const bool starts_at_top =
        is_on_opening_fan(ui) && (number == TAB_INVERTED || number == TAB_FLAT);
    ui->tab = tab;
    if (!starts_at_top)
        state_select(ui, browser->carried);
    browser->substitute = state_selection(ui);
}

static bool is_of_kind(const struct metric *metric, int want)
{
    if (want == WANT_TIME)
        return metric_is_time(metric);
    if (want == WANT_BYTES)
        return metric_is_bytes(metric);
    return metric_is_count(metric);
}

static bool has_usual_name(const struct metric *metric, int want)
{
    if (want == WANT_TIME)
        return strcmp(metric->name, "time") == 0;
    return want == WANT_BYTES && is_of_kind(metric, want) && strstr(metric->name, "alloc");
}

static metric_id find_wanted(const struct ui_state *ui, const struct metrics *metrics, int want)
{
    if (want == WANT_NEXT) {
        const metric_id current = metrics_find(metrics, text_of(state_metric(ui)->name));
        return metrics->count > 1 ? (current + 1) % metrics->count : NO_ID;
    }

    for (metric_id id = 0; id < metrics->count; id++)
        if (has_usual_name(&metrics->at[id], want))
            return id;
    for (metric_id id = 0; id < metrics->count; id++)
        if (is_of_kind(&metrics->at[id], want))
            return id;
    return NO_ID;
}

/* A comparison has only the metrics that both sides have. */
static struct metrics metrics_on_offer(const struct ui_state *ui)
{
    const struct document *document = &ui->session->document;
    if (!ui->analysis.recipe.compare || document->heap.breakdown)
        return document_metrics(document);

    struct metrics metrics = ui->analysis.shown->metrics;
    metrics.count = profile_metric_count(ui->analysis.shown);
    return metrics;
}

static void show_metric(struct ui_state *ui, const struct metrics *metrics, metric_id id)
{
    /* The heap's metric comes last, and belongs to another profile than the rest. */
    const bool live = ui->session->document.heap.breakdown && id + 1 == metrics->count;
    if (!set_live(ui, live))
        return;

    const metric_id shown =
        metrics_find(&ui->analysis.shown->metrics, text_of(metrics->at[id].name));
    if (shown != NO_ID && shown != ui->metric)
        state_set_metric(ui, shown);
    if (!live && ui->tab->shows_census)
        state_show_tab(ui, TAB_TREE);
}

void show_metric_named(struct ui_state *ui, const char *name, struct error *error)
{
    const struct metrics metrics = metrics_on_offer(ui);
    const metric_id id = metrics_find(&metrics, text_of(name));
    if (id == NO_ID)
        plan_refuse_metric(name, &metrics, metrics.count, error);
    else
        show_metric(ui, &metrics, id);
}

void choose_metric(struct browser *browser, int want)
{
    static const char *const wanted[] = {[WANT_TIME] = "time",
                                         [WANT_BYTES] = "allocation",
                                         [WANT_COUNT] = "entries or calls",
                                         [WANT_NEXT] = "other metric"};
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;

    const struct metrics metrics = metrics_on_offer(ui);
    const metric_id id = find_wanted(ui, &metrics, want);
    if (id == NO_ID) {
        state_say(ui, "This profile has no %s", wanted[want]);
        return;
    }

    show_metric(ui, &metrics, id);
}

void cycle_share(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    ui->share = (ui->share + 1) % SHARE_MODE_COUNT;
}

/* After the highest comes none. */
static double next_threshold(double percent)
{
    static const double stops[] = {0.01, 0.1, 1, 5};
    for (size_t i = 0; i < LENGTH(stops); i++)
        if (stops[i] > percent)
            return stops[i];
    return 0;
}

void cycle_threshold(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;

    ui->min = next_threshold(ui->min);
    state_rearrange(ui);
    if (ui->min > 0)
        state_say(ui, "Rows under %g%% are folded", ui->min);
    else
        state_say(ui, "Every row is listed");
}

void toggle_full_names(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    ui->full_names = !ui->full_names;
}

void toggle_all_frames(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    ui->all_frames = !ui->all_frames;
    state_say(ui, ui->all_frames ? "Every frame of the tree has a row"
                                 : "Frames that only pass their cost on share a row");
}

static const struct heap *require_censuses(struct ui_state *ui)
{
    const struct heap *heap = &ui->session->document.heap;
    if (heap->censuses.count == 0)
        state_say(ui, "This profile has no heap censuses");
    return heap->censuses.count ? heap : NULL;
}

void step_census(struct browser *browser, int distance)
{
    struct ui_state *ui = &browser->ui;
    if (require_censuses(ui))
        state_step_census(ui, distance);
}

void mark_census(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    const struct heap *heap = require_censuses(ui);
    if (!heap)
        return;

    struct recipe recipe = ui->analysis.recipe;
    const size_t census = ui->analysis.censuses.census;
    recipe.base_census = recipe.base_census == census ? NO_CENSUS : census;
    recipe.shows_census = true;
    if (state_change(ui, &recipe) && recipe.base_census != NO_CENSUS)
        state_say(ui, "Census %zu is the baseline: move to another to see what grew", census + 1);
}

void toggle_pane(struct browser *browser, int which)
{
    static const struct widget *const panes[] = {[PANE_CALLERS] = &callers_pane,
                                                 [PANE_SOURCE] = &source_pane,
                                                 [PANE_DETAILS] = &details_pane,
                                                 [PANE_THREADS] = &threads_pane,
                                                 [PANE_WARNINGS] = &warnings_pane};

    /* From the callers pane, it is the neighbour under the cursor whose code is wanted. */
    if (which == PANE_SOURCE)
        state_select(&browser->ui, browser_selection(browser));
    browser_toggle_pane(browser, panes[which]);
}

void toggle_instructions(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->pane.widget != &source_pane)
        toggle_pane(browser, PANE_SOURCE);
    source_pane_switch_view(&browser->ui, browser->pane.state);
}

void switch_focus(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->pane.widget)
        browser->pane_focused = !browser->pane_focused;
    else
        state_say(&browser->ui, "No pane is open; c, v and i each open one");
}

void back_out(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (browser->pane.widget)
        browser_leave_pane(browser);
    else if (ui->search.pattern)
        state_clear_search(ui);
    else if (!history_undo(ui))
        state_say(ui, "There is nothing to undo; q quits");
}

void quit(struct browser *browser, int manner)
{
    if (manner == CLOSE_FIRST && browser->pane.widget)
        browser_leave_pane(browser);
    else
        browser->quitting = true;
}

void redraw(struct browser *browser, int unused)
{
    (void)browser;
    (void)unused;
    screen_repaint();
}
