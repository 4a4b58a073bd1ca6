#include "ui/state/state.h"

#include "base/progress.h"
#include "ui/outline/first_screen.h"

void state_say(struct ui_state *ui, const char *format, ...)
{
    ui->message.count = 0;
    ui->message_is_error = false;

    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&ui->message, format, arguments);
    va_end(arguments);
}

void state_complain(struct ui_state *ui, struct error *error)
{
    state_say(ui, "%s", error->message);
    ui->message_is_error = true;
    error_clear(error);
}

static void reset_orders(struct ui_state *ui)
{
    if (!ui->analysis.shown)
        return;
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++)
        ui->orders[view] = order_for_view(ui->analysis.shown, view, ui->metric);
}

static struct threshold threshold_of(const struct ui_state *ui, enum view view)
{
    return threshold_at(ui->analysis.shown, ui->metric, &ui->orders[view], ui->min);
}

/* How many rows a tab has room for, between the lines of the frame. */
static int tab_height(const struct ui_state *ui)
{
    enum { FRAME_LINES = 5 };
    const int filter_lines = ui->analysis.recipe.filters.count ? 1 : 0;
    return screen_area().height - FRAME_LINES - filter_lines;
}

struct outline *state_outline(struct ui_state *ui, enum view view)
{
    if (ui->outlines[view])
        return ui->outlines[view];

    const struct threshold threshold = threshold_of(ui, view);
    struct rows *rows = rows_open(ui->analysis.shown, view);
    rows->may_be_spoiled = true;
    struct outline *outline = outline_create(rows, &ui->orders[view], &threshold);
    outline_set_matches(outline, ui->search.matches);
    outline_set_summary(outline, view == VIEW_TREE && !ui->all_frames);
    ui->outlines[view] = outline;

    const bool has_place = bookmark_restore(&ui->bookmarks[view], outline);
    if (!has_place && view == VIEW_TREE)
        outline_open_first_screen(outline, tab_height(ui));

    ui->is_unfinished[view] = progress_cancelled();
    if (!ui->is_unfinished[view])
        bookmark_free(&ui->bookmarks[view]);
    return outline;
}

static void rearrange(struct ui_state *ui, enum view view)
{
    const struct threshold threshold = threshold_of(ui, view);
    outline_arrange(ui->outlines[view], &ui->orders[view], &threshold);
}

void state_recover(struct ui_state *ui)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++) {
        struct outline *outline = ui->outlines[view];
        if (outline && ui->is_unfinished[view]) {
            outline_free(outline);
            ui->outlines[view] = NULL;
        } else if (outline && outline->rows->is_spoiled) {
            outline->rows->is_spoiled = false;
            rearrange(ui, view);
        }
    }
}

/* The flame graph shares the tree's outline, and has room for every frame. */
static struct outline *tree_outline(struct ui_state *ui)
{
    struct outline *outline = state_outline(ui, VIEW_TREE);
    outline_set_summary(outline, ui->tab->number == TAB_TREE && !ui->all_frames);
    return outline;
}

struct outline *state_current_outline(struct ui_state *ui)
{
    switch (ui->tab->number) {
    case TAB_TREE:
        return tree_outline(ui);
    case TAB_FLAME:
        return ui->flame_is_inverted ? state_outline(ui, VIEW_INVERTED) : tree_outline(ui);
    case TAB_INVERTED:
        return state_outline(ui, VIEW_INVERTED);
    case TAB_FLAT:
        return state_outline(ui, VIEW_FLAT);
    default:
        return NULL;
    }
}

struct bookmark state_bookmark(struct ui_state *ui, enum view view)
{
    if (ui->outlines[view] && !ui->is_unfinished[view])
        return bookmark_of(ui->outlines[view]);
    return bookmark_copy(&ui->bookmarks[view]);
}

/* An outline's rows belong to one profile. Its bookmark is what carries over to the next. */
static void close_outlines(struct ui_state *ui)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++) {
        const struct bookmark bookmark = state_bookmark(ui, view);
        bookmark_free(&ui->bookmarks[view]);
        ui->bookmarks[view] = bookmark;

        outline_free(ui->outlines[view]);
        ui->outlines[view] = NULL;
    }
}

static void forget_bookmarks(struct ui_state *ui)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        bookmark_free(&ui->bookmarks[view]);
}

void state_rearrange(struct ui_state *ui)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++)
        if (ui->outlines[view])
            rearrange(ui, view);
}

void state_go_to_top(struct ui_state *ui, enum view view)
{
    bookmark_free(&ui->bookmarks[view]);
    struct outline *outline = ui->outlines[view];
    if (!outline)
        return;

    outline_move_to_end(outline, -1);
    outline->line = LINE_UNPLACED;
}

void state_reopen_tree(struct ui_state *ui)
{
    bookmark_free(&ui->bookmarks[VIEW_TREE]);
    outline_free(ui->outlines[VIEW_TREE]);
    ui->outlines[VIEW_TREE] = NULL;
}

void state_set_metric(struct ui_state *ui, metric_id metric)
{
    ui->metric = metric;
    ui->generation++;
    reset_orders(ui);
    state_rearrange(ui);

    const bool is_compared = ui->analysis.shown && ui->analysis.shown->compared;
    for (enum view view = VIEW_TREE; is_compared && view <= VIEW_FLAT; view++)
        state_go_to_top(ui, view);
}

static void share_matches(struct ui_state *ui)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        if (ui->outlines[view])
            outline_set_matches(ui->outlines[view], ui->search.matches);
}

bool state_search(struct ui_state *ui, const char *typed, struct error *error, size_t *error_at)
{
    const bool is_valid = search_set(&ui->search, ui->analysis.shown, typed, error, error_at);
    share_matches(ui);
    return is_valid;
}

void state_clear_search(struct ui_state *ui)
{
    search_clear(&ui->search);
    share_matches(ui);
}

/* The metric on show, as another profile numbers it; or NO_ID. */
static metric_id same_metric_in(const struct ui_state *ui, const struct profile *profile)
{
    if (!ui->analysis.shown || !profile)
        return NO_ID;
    return metrics_find(&profile->metrics, text_of(state_metric(ui)->name));
}

void state_adopt(struct ui_state *ui, struct analysis *analysis)
{
    const struct profile *old = ui->analysis.shown;
    const struct profile *new = analysis->shown;
    const metric_id same_metric = same_metric_in(ui, new);
    const bool orders_hold = same_metric == ui->metric &&
                             old->metrics.count == new->metrics.count &&
                             old->compared == new->compared;

    /* A new metric has its own hot spot, and a new comparison its largest change. */
    close_outlines(ui);
    if (same_metric == NO_ID || (new->compared && !old->compared))
        forget_bookmarks(ui);

    analysis_free(&ui->analysis);
    ui->analysis = *analysis;
    *analysis = (struct analysis){0};
    ui->generation++;

    if (same_metric != NO_ID)
        ui->metric = same_metric;
    else
        ui->metric = new ? new->metrics.preferred : 0;
    if (!orders_hold)
        reset_orders(ui);

    warnings_free(&ui->warnings);
    session_warnings(ui->session, ui->analysis.recipe.compare, &ui->warnings);

    struct error error = {0};
    if (!search_follow_profile(&ui->search, new, &error))
        state_complain(ui, &error);
}

bool state_analyse(struct ui_state *ui, const struct recipe *recipe, struct analysis *analysis)
{
    struct error error = {0};
    *analysis = (struct analysis){0};
    if (analysis_run(analysis, ui->session, recipe, &ui->analysis, &error))
        return true;

    state_complain(ui, &error);
    return false;
}

bool state_change(struct ui_state *ui, const struct recipe *recipe)
{
    struct analysis analysis;
    if (!state_analyse(ui, recipe, &analysis))
        return false;

    state_adopt(ui, &analysis);
    return true;
}

void state_step_census(struct ui_state *ui, int distance)
{
    const struct heap *heap = &ui->session->document.heap;
    if (heap->censuses.count == 0)
        return;

    struct recipe recipe = ui->analysis.recipe;
    const int64_t wanted = (int64_t)ui->analysis.censuses.census + distance;
    const size_t in_range = MIN((size_t)MAX(wanted, 0), heap->censuses.count - 1);
    recipe.census = heap_detailed_census(heap, in_range, distance < 0 ? -1 : 1);
    recipe.shows_census = true;
    state_change(ui, &recipe);
}

void state_free(struct ui_state *ui)
{
    snapshot_free(&ui->following.pending);
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        outline_free(ui->outlines[view]);
    forget_bookmarks(ui);

    search_free(&ui->search);
    analysis_free(&ui->analysis);
    warnings_free(&ui->warnings);
    vec_free(&ui->message);
}
