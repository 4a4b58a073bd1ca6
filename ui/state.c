#include "ui/state.h"

#include "query/rows/locate.h"

static void reset_orders(struct browser *browser)
{
    for (enum view view = VIEW_TREE; browser->analysis.shown && view <= VIEW_FLAT; view++)
        browser->orders[view] = order_for_view(browser->analysis.shown, view, browser->metric);
}

static struct threshold threshold_of(const struct browser *browser, enum view view)
{
    return threshold_at(browser->analysis.shown, browser->metric, &browser->orders[view],
                        browser->min);
}

static void open_on_hot_spot(struct outline *outline, metric_id metric)
{
    const row_id row = locate_hot_spot(outline->rows, metric);
    outline_go_to(outline, row);
    if (row != ROW_ROOT)
        outline_set_open(outline, row, true);
    outline->line = LINE_UNPLACED;
}

struct outline *state_outline(struct browser *browser, enum view view)
{
    if (browser->outlines[view])
        return browser->outlines[view];
    const struct threshold threshold = threshold_of(browser, view);
    struct outline *outline = browser->outlines[view] = outline_create(
        rows_open(browser->analysis.shown, view), &browser->orders[view], &threshold);
    outline_set_matches(outline, browser->search.matches);
    if (!bookmark_restore(&browser->bookmarks[view], outline) && view == VIEW_TREE)
        open_on_hot_spot(outline, browser->metric);
    bookmark_free(&browser->bookmarks[view]);
    return outline;
}

struct outline *state_current_outline(struct browser *browser)
{
    switch (browser->tab->number) {
    case TAB_TREE:
    case TAB_FLAME:
        return state_outline(browser, VIEW_TREE);
    case TAB_INVERTED:
        return state_outline(browser, VIEW_INVERTED);
    case TAB_FLAT:
        return state_outline(browser, VIEW_FLAT);
    default:
        return NULL;
    }
}

static struct bookmark current_bookmark(struct browser *browser, size_t view)
{
    return browser->outlines[view] ? bookmark_of(browser->outlines[view])
                                   : bookmark_copy(&browser->bookmarks[view]);
}

static void close_outlines(struct browser *browser)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++) {
        const struct bookmark bookmark = current_bookmark(browser, view);
        bookmark_free(&browser->bookmarks[view]);
        browser->bookmarks[view] = bookmark;
        outline_free(browser->outlines[view]);
        browser->outlines[view] = NULL;
    }
}

void state_rearrange(struct browser *browser)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++) {
        const struct threshold threshold = threshold_of(browser, view);
        if (browser->outlines[view])
            outline_arrange(browser->outlines[view], &browser->orders[view], &threshold);
    }
}

void state_set_metric(struct browser *browser, metric_id metric)
{
    browser->metric = metric;
    browser->generation++;
    reset_orders(browser);
    state_rearrange(browser);
}

static void collect_warnings(struct browser *browser)
{
    warnings_free(&browser->warnings);
    session_warnings(browser->session, browser->analysis.recipe.compare, &browser->warnings);
}

void state_adopt(struct browser *browser, struct analysis *analysis)
{
    const struct profile *old = browser->analysis.shown, *new = analysis->shown;
    const metric_id same =
        old && new ? metrics_find(&new->metrics, text_of(browser_metric(browser)->name)) : NO_ID;
    const bool is_alike = same == browser->metric && old && new &&
                          old->metrics.count == new->metrics.count &&
                          old->compared == new->compared;
    close_outlines(browser);
    /* A new metric has its own hot spot, and a new comparison its largest change. */
    const bool starts_afresh = same == NO_ID || (new->compared && !old->compared);
    for (size_t view = 0; starts_afresh && view < OUTLINE_COUNT; view++)
        bookmark_free(&browser->bookmarks[view]);
    analysis_free(&browser->analysis);
    browser->analysis = *analysis;
    *analysis = (struct analysis){0};
    browser->metric = same != NO_ID ? same : new ? new->metrics.preferred : 0;
    browser->generation++;
    if (!is_alike)
        reset_orders(browser);
    collect_warnings(browser);
    search_follow_profile(browser);
}

static struct moment moment_now(struct browser *browser)
{
    struct moment moment = {.filters = recipe_copy(&browser->analysis.recipe).filters,
                            .tab = browser->tab ? browser->tab->name : NULL};
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        moment.bookmarks[view] = current_bookmark(browser, view);
    return moment;
}

static void forget_moments(moment_vec *moments, size_t kept)
{
    while (moments->count > kept) {
        struct moment *moment = &moments->at[--moments->count];
        vec_free(&moment->filters);
        for (size_t view = 0; view < OUTLINE_COUNT; view++)
            bookmark_free(&moment->bookmarks[view]);
    }
}

static void follow_history(moment_vec *history, struct functions *functions,
                           const struct successors *successors)
{
    for (size_t i = 0; i < history->count; i++) {
        successors_follow(successors, functions, &history->at[i].filters);
        for (size_t view = 0; view < OUTLINE_COUNT; view++)
            bookmark_follow(&history->at[i].bookmarks[view], successors);
    }
}

void state_follow(struct browser *browser, const struct successors *successors)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        bookmark_follow(&browser->bookmarks[view], successors);
    follow_history(&browser->past, browser_functions(browser), successors);
    follow_history(&browser->future, browser_functions(browser), successors);
}

/* The filters of the command line can be undone one by one, like any others. */
void state_start(struct browser *browser, struct analysis *analysis, metric_id metric)
{
    state_adopt(browser, analysis);
    browser->metric = metric;
    reset_orders(browser);
    for (size_t count = 0; count < browser->analysis.recipe.filters.count; count++) {
        vec_push(&browser->past, moment_now(browser));
        vec_last(&browser->past)->filters.count = count;
    }
}

void state_free(struct browser *browser)
{
    forget_moments(&browser->past, 0);
    forget_moments(&browser->future, 0);
    vec_free(&browser->past);
    vec_free(&browser->future);
    for (size_t view = 0; view < OUTLINE_COUNT; view++) {
        outline_free(browser->outlines[view]);
        bookmark_free(&browser->bookmarks[view]);
    }
    search_free(&browser->search);
    analysis_free(&browser->analysis);
    warnings_free(&browser->warnings);
}

static bool work_out(struct browser *browser, const struct recipe *recipe,
                     struct analysis *analysis)
{
    struct error error = {0};
    *analysis = (struct analysis){0};
    if (analysis_run(analysis, browser->session, recipe, &browser->analysis, &error))
        return true;
    browser_complain(browser, &error);
    return false;
}

bool state_change(struct browser *browser, const struct recipe *recipe)
{
    struct analysis analysis;
    if (!work_out(browser, recipe, &analysis))
        return false;
    state_adopt(browser, &analysis);
    return true;
}

void state_step_census(struct browser *browser, int distance)
{
    const struct heap *heap = &browser->session->document.heap;
    if (heap->censuses.count == 0)
        return;

    struct recipe recipe = browser->analysis.recipe;
    const int64_t wanted = (int64_t)recipe_census(&recipe, heap) + distance;
    recipe.census = MIN((size_t)MAX(wanted, 0), heap->censuses.count - 1);
    recipe.live = true;
    state_change(browser, &recipe);
}

static bool work_out_filters(struct browser *browser, const filter_vec *filters,
                             struct analysis *analysis)
{
    struct recipe recipe = browser->analysis.recipe;
    recipe.filters = *filters;
    return work_out(browser, &recipe, analysis);
}

bool state_change_filters(struct browser *browser, const filter_vec *filters, size_t newest)
{
    struct analysis analysis;
    if (!work_out_filters(browser, filters, &analysis))
        return false;
    const struct stage *stage = newest < filters->count ? &analysis.stages.at[newest + 1] : NULL;
    if (stage && !stage->matched) {
        browser_say(browser, "Nothing matches %s", filters->at[newest].argument);
        analysis_free(&analysis);
        return false;
    }
    if (stage && stage->note)
        browser_say(browser, "%s", stage->note);
    vec_push(&browser->past, moment_now(browser));
    forget_moments(&browser->future, 0);
    state_adopt(browser, &analysis);
    return true;
}

bool state_add_filter(struct browser *browser, enum filter_kind kind, struct text argument,
                      bool exact)
{
    struct recipe recipe = recipe_copy(&browser->analysis.recipe);
    recipe_add_filter(
        &recipe,
        (struct filter){kind, functions_keep(browser_functions(browser), argument), exact});
    const bool changed = state_change_filters(browser, &recipe.filters,
                                              kind == FILTER_THREAD ? 0 : recipe.filters.count - 1);
    vec_free(&recipe.filters);
    return changed;
}

bool state_travel(struct browser *browser, int direction)
{
    moment_vec *from = direction < 0 ? &browser->past : &browser->future;
    moment_vec *to = direction < 0 ? &browser->future : &browser->past;
    struct analysis analysis;
    if (from->count == 0)
        return false;
    if (!work_out_filters(browser, &vec_last(from)->filters, &analysis))
        return true;
    vec_push(to, moment_now(browser));
    state_adopt(browser, &analysis);
    const struct moment *moment = vec_last(from);
    if (moment->tab)
        browser_show_tab_named(browser, moment->tab);
    for (size_t view = 0; view < OUTLINE_COUNT; view++) {
        if (moment->bookmarks[view].cursor.count == 0)
            continue;
        bookmark_free(&browser->bookmarks[view]);
        browser->bookmarks[view] = bookmark_copy(&moment->bookmarks[view]);
    }
    forget_moments(from, from->count - 1);
    return true;
}
