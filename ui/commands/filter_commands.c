/* Commands that zoom and filter. */
#include "query/filter/groups.h"
#include "query/filter/selector.h"
#include "query/rows/row_path.h"
#include "ui/commands/commands.h"

/* Namesakes that a filter has removed count too, as undoing it brings them back. */
static struct text selector_of(struct browser *browser, function_id id)
{
    id_vec namesakes = {0};
    selector_list_namesakes(browser->analysis.shown, id, &namesakes);
    if (!browser->analysis.shown->compared)
        selector_list_namesakes(browser->analysis.stages.at[0].after, id, &namesakes);

    struct buffer selector = {0};
    selector_write(&selector, browser_functions(browser), id, &namesakes);
    const char *kept = functions_keep(browser_functions(browser), buffer_text(&selector));
    vec_free(&selector);
    vec_free(&namesakes);
    return text_of(kept);
}

static bool filter_for_row(struct browser *browser, const struct outline *tree,
                           struct filter *filter)
{
    if (outline_real_row(tree) == ROW_ROOT)
        return false;

    struct buffer path = {0};
    row_path_write(&path, tree->rows, outline_real_row(tree));
    *filter =
        (struct filter){.kind = FILTER_SUBTREE,
                        .argument = functions_keep(browser_functions(browser), buffer_text(&path))};
    vec_free(&path);
    return true;
}

bool filter_for_selection(struct browser *browser, struct filter *filter)
{
    const struct outline *outline = state_current_outline(browser);
    const function_id function = browser_selection(browser);
    if (outline && outline->rows->view == VIEW_TREE && function == browser_tab_selection(browser))
        return filter_for_row(browser, outline, filter);
    if (function == NO_ID)
        return false;

    *filter = (struct filter){
        .kind = FILTER_FOCUS, .argument = selector_of(browser, function).at, .exact = true};
    return true;
}

/* Shows the new root opened, with the cursor on it. */
static void show_new_root(struct browser *browser)
{
    if (browser->tab->number != TAB_FLAME)
        browser_show_tab(browser, TAB_TREE);

    struct outline *tree = state_current_outline(browser);
    if (!outline_move_to_end(tree, -1) || outline_row(tree) == ROW_REST)
        return;
    outline_set_open(tree, outline_row(tree), true);
    tree->line = 0;
}

void zoom_in(struct browser *browser, int unused)
{
    (void)unused;
    struct filter filter;
    if (!require_profile(browser) || !filter_for_selection(browser, &filter))
        return;

    if (filter.kind == FILTER_SUBTREE) {
        struct outline *tree = state_current_outline(browser);
        if (tree->cursor.count == 1 && outline_branch(tree, ROW_ROOT)->rows.count == 1) {
            outline_set_open(tree, outline_row(tree), true);
            browser_say(browser, "This row is the root already");
            return;
        }
    }

    if (state_add_filter(browser, filter.kind, text_of(filter.argument), filter.exact))
        show_new_root(browser);
}

static bool filter_function(struct browser *browser, enum filter_kind kind, function_id id)
{
    if (kind != FILTER_HIDE_MODULE)
        return state_add_filter(browser, kind, selector_of(browser, id), true);

    const struct text module = function_at(browser_functions(browser), id)->module;
    if (module.length == 0) {
        browser_say(browser, "The profile gives this function no module or library");
        return false;
    }
    return state_add_filter(browser, kind, module, false);
}

void filter_selected(struct browser *browser, int kind)
{
    const function_id id = browser_require_selection(browser);
    if (id == NO_ID || !require_profile(browser) ||
        !filter_function(browser, (enum filter_kind)kind, id))
        return;

    /* A profile's own table is not filtered, so the result is in the tree. */
    if (kind == FILTER_FOCUS && browser->tab->number != TAB_INVERTED &&
        browser->tab->number != TAB_FLAT)
        show_new_root(browser);
    else if (browser->tab->ignores_filters)
        browser_show_tab(browser, TAB_TREE);
}

/* The current filters without the last one of a kind, whose argument comes back; or NULL. Zooms
 * after it go too, as their paths were read in the tree that it made. */
static const char *without(struct browser *browser, enum filter_kind kind, filter_vec *filters)
{
    const filter_vec *current = &browser->analysis.recipe.filters;
    size_t last = current->count;
    for (size_t i = 0; i < current->count; i++)
        if (current->at[i].kind == kind)
            last = i;

    for (size_t i = 0; i < current->count; i++) {
        if (i > last && current->at[i].kind == FILTER_SUBTREE)
            browser_say(browser, "That also ended the zoom; u brings both back");
        else if (i != last)
            vec_push(filters, current->at[i]);
    }
    return last < current->count ? current->at[last].argument : NULL;
}

void toggle_fold_recursion(struct browser *browser, int unused)
{
    (void)unused;
    filter_vec filters = {0};
    if (!require_profile(browser))
        return;
    if (browser->analysis.shown->graph) {
        browser_say(browser, "A call graph has each function once already");
        return;
    }

    if (!without(browser, FILTER_FOLD_RECURSION, &filters))
        vec_push(&filters, (struct filter){FILTER_FOLD_RECURSION, "", false});
    state_change_filters(browser, &filters, SIZE_MAX);
    vec_free(&filters);
}

static bool can_group_by(const struct browser *browser, enum grouping grouping)
{
    /* A comparison goes by origins already. */
    if (grouping == GROUPING_ORIGIN && browser->analysis.recipe.compare)
        return false;

    bool informative;
    free(groups_assign(browser->analysis.stages.at[0].after, grouping, &informative));
    return informative;
}

void cycle_grouping(struct browser *browser, int unused)
{
    (void)unused;
    filter_vec filters = {0};
    if (!require_profile(browser))
        return;

    const char *current = without(browser, FILTER_GROUP, &filters);
    enum grouping next = current ? grouping_named(current) + 1 : GROUPING_MODULE;
    while (next < GROUPING_COUNT && !can_group_by(browser, next))
        next++;
    if (next < GROUPING_COUNT)
        vec_push(&filters, (struct filter){FILTER_GROUP, grouping_names[next], false});

    if (next < GROUPING_COUNT || current)
        state_change_filters(browser, &filters, SIZE_MAX);
    else
        browser_say(
            browser,
            "This profile has no modules, files, call sites or generated names to group by");
    vec_free(&filters);
}

void travel_history(struct browser *browser, int direction)
{
    if (!state_travel(browser, direction))
        browser_say(browser, "There is nothing to %s", direction < 0 ? "undo" : "redo");
}

void clear_filters(struct browser *browser, int unused)
{
    (void)unused;
    const function_id selected = browser_tab_selection(browser);
    if (browser->analysis.recipe.filters.count == 0)
        browser_say(browser, "There is no zoom or filter to clear");
    else if (state_change_filters(browser, &(filter_vec){0}, SIZE_MAX))
        browser_select(browser, selected);
}
