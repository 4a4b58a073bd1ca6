/* Commands that zoom and filter. */
#include "query/filter/groups.h"
#include "query/filter/selector.h"
#include "query/rows/row_path.h"
#include "ui/commands/commands.h"
#include "ui/state/traits.h"

/* Namesakes that a filter has removed count too, as undoing it brings them back. */
static struct text selector_of(struct ui_state *ui, function_id id)
{
    id_vec namesakes = {0};
    selector_list_namesakes(ui->analysis.shown, id, &namesakes);
    if (!ui->analysis.shown->compared)
        selector_list_namesakes(ui->analysis.stages.at[0].profile, id, &namesakes);

    struct buffer selector = {0};
    selector_write(&selector, state_functions(ui), id, &namesakes);
    const char *kept = functions_keep(state_functions(ui), buffer_text(&selector));
    vec_free(&selector);
    vec_free(&namesakes);
    return text_of(kept);
}

static bool filter_for_row(struct ui_state *ui, const struct outline *tree, struct filter *filter)
{
    if (outline_real_row(tree) == ROW_ROOT)
        return false;

    struct buffer path = {0};
    row_path_write(&path, tree->rows, outline_real_row(tree));
    *filter = (struct filter){.kind = FILTER_SUBTREE,
                              .argument = functions_keep(state_functions(ui), buffer_text(&path))};
    vec_free(&path);
    return true;
}

bool filter_for_selection(struct browser *browser, struct filter *filter)
{
    struct ui_state *ui = &browser->ui;
    const struct outline *outline = state_current_outline(ui);
    const function_id function = browser_selection(browser);
    if (outline && outline->rows->view == VIEW_TREE && function == state_selection(ui))
        return filter_for_row(ui, outline, filter);
    if (function == NO_ID)
        return false;

    *filter = (struct filter){
        .kind = FILTER_FOCUS, .argument = selector_of(ui, function).at, .exact = true};
    return true;
}

/* Shows the new root opened, with the cursor on it. */
static void show_new_root(struct ui_state *ui)
{
    if (ui->tab->number == TAB_FLAME)
        ui->flame_is_inverted = false;
    else
        state_show_tab(ui, TAB_TREE);

    struct outline *tree = state_current_outline(ui);
    if (!outline_move_to_end(tree, -1) || outline_row(tree) == ROW_REST)
        return;
    outline_open(tree);
    tree->line = 0;
}

void zoom_in(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    struct filter filter;
    if (!require_profile(ui) || !filter_for_selection(browser, &filter))
        return;

    if (filter.kind == FILTER_SUBTREE) {
        struct outline *tree = state_current_outline(ui);
        if (tree->cursor.count == 1 && outline_branch(tree, ROW_ROOT)->rows.count == 1) {
            outline_open(tree);
            state_say(ui, "This row is the root already");
            return;
        }
    }

    if (history_add_filter(ui, filter.kind, text_of(filter.argument), filter.exact))
        show_new_root(ui);
}

static bool filter_function(struct ui_state *ui, enum filter_kind kind, function_id id)
{
    if (kind != FILTER_HIDE_MODULE)
        return history_add_filter(ui, kind, selector_of(ui, id), true);

    const struct text module = function_at(state_functions(ui), id)->module;
    if (module.length == 0) {
        state_say(ui, "The profile gives this function no module or library");
        return false;
    }
    return history_add_filter(ui, kind, module, false);
}

void filter_selected(struct browser *browser, int kind)
{
    struct ui_state *ui = &browser->ui;
    const function_id id = browser_require_selection(browser);
    if (id == NO_ID || !require_profile(ui) || !filter_function(ui, (enum filter_kind)kind, id))
        return;

    /* A profile's own table is not filtered, so the result is in the tree. */
    const struct outline *outline = state_current_outline(ui);
    const bool shows_no_root = outline && outline->rows->view != VIEW_TREE;
    if (kind == FILTER_FOCUS && !shows_no_root && ui->tab->number != TAB_TIMELINE)
        show_new_root(ui);
    else if (ui->tab->ignores_filters)
        state_show_tab(ui, TAB_TREE);
}

/* The current filters without the last one of a kind, whose argument comes back; or NULL. Zooms
 * after it go too, as their paths were read in the tree that it made. */
static const char *without(struct browser *browser, enum filter_kind kind, filter_vec *filters)
{
    struct ui_state *ui = &browser->ui;
    const filter_vec *current = &ui->analysis.recipe.filters;
    size_t last = current->count;
    for (size_t i = 0; i < current->count; i++)
        if (current->at[i].kind == kind)
            last = i;

    for (size_t i = 0; i < current->count; i++) {
        if (i > last && current->at[i].kind == FILTER_SUBTREE)
            state_say(ui, "That also ended the zoom; u brings both back");
        else if (i != last)
            vec_push(filters, current->at[i]);
    }
    return last < current->count ? current->at[last].argument : NULL;
}

static void toggle_filter(struct browser *browser, enum filter_kind kind)
{
    filter_vec filters = {0};
    if (!without(browser, kind, &filters))
        vec_push(&filters, (struct filter){kind, "", false});
    history_change_filters(&browser->ui, &filters, SIZE_MAX);
    vec_free(&filters);
}

void toggle_fold_recursion(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;

    if (ui->analysis.shown->graph)
        state_say(ui, "A call graph has each function once already");
    else
        toggle_filter(browser, FILTER_FOLD_RECURSION);
}

void toggle_fold_inlined(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;

    if (has_inlined_functions(ui))
        toggle_filter(browser, FILTER_FOLD_INLINED);
    else
        state_say(ui, "This profile marks no function as inlined");
}

/* GROUPING_COUNT if none from `first` to `last` is of use. */
static enum grouping find_grouping(const struct ui_state *ui, enum grouping first,
                                   enum grouping last)
{
    grouping_set wanted = 0;
    for (enum grouping grouping = first; grouping <= last; grouping++)
        wanted |= grouping_alone(grouping);

    /* A comparison goes by origins already. */
    if (ui->analysis.recipe.compare)
        wanted &= ~grouping_alone(GROUPING_ORIGIN);
    return grouping_first_informative(ui->analysis.stages.at[0].profile, wanted);
}

void cycle_grouping(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    filter_vec filters = {0};
    if (!require_profile(ui))
        return;

    const char *current = without(browser, FILTER_GROUP, &filters);
    const enum grouping first = current ? grouping_named(current) + 1 : GROUPING_MODULE;
    const enum grouping next = find_grouping(ui, first, GROUPING_COUNT - 1);
    if (next < GROUPING_COUNT)
        vec_push(&filters, (struct filter){FILTER_GROUP, grouping_names[next], false});

    if (next < GROUPING_COUNT || current)
        history_change_filters(ui, &filters, SIZE_MAX);
    else
        state_say(ui,
                  "This profile has no modules, files, call sites or generated names to group by");
    vec_free(&filters);
}

void toggle_origins(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    filter_vec filters = {0};
    if (!require_profile(ui))
        return;

    const char *current = without(browser, FILTER_GROUP, &filters);
    if (current && grouping_named(current) == GROUPING_ORIGIN) {
        history_change_filters(ui, &filters, SIZE_MAX);
    } else if (find_grouping(ui, GROUPING_ORIGIN, GROUPING_ORIGIN) == GROUPING_ORIGIN) {
        vec_push(&filters, (struct filter){FILTER_GROUP, grouping_names[GROUPING_ORIGIN], false});
        history_change_filters(ui, &filters, SIZE_MAX);
    } else {
        state_say(ui, is_compared(ui) ? "A comparison goes by origins already"
                                      : "This profile has no generated names to merge");
    }
    vec_free(&filters);
}

/* Shares of the whole would still count the runtime, so they become shares of what is left. */
void toggle_runtime_rows(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;
    if (!has_runtime_rows(ui)) {
        state_say(ui, "This profile does not mark any rows as the runtime's own");
        return;
    }

    filter_vec filters = {0};
    const bool leaves_out = !without(browser, FILTER_NO_RUNTIME, &filters);
    if (leaves_out)
        vec_push(&filters, (struct filter){FILTER_NO_RUNTIME, "", false});

    const enum share_mode usual = leaves_out ? SHARE_OF_ALL : SHARE_OF_ROOT;
    if (history_change_filters(ui, &filters, SIZE_MAX) && ui->share == usual)
        ui->share = leaves_out ? SHARE_OF_ROOT : SHARE_OF_ALL;
    vec_free(&filters);
}

void undo(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!history_undo(ui))
        state_say(ui, "There is nothing to undo");
}

void redo(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!history_redo(ui))
        state_say(ui, "There is nothing to redo");
}

void clear_filters(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    const function_id selected = state_selection(ui);
    if (ui->analysis.recipe.filters.count == 0)
        state_say(ui, "There is no zoom or filter to clear");
    else if (history_change_filters(ui, &(filter_vec){0}, SIZE_MAX))
        state_select(ui, selected);
}
