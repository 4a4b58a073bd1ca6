/* Commands that zoom and filter. */
#include "query/filter/groups.h"
#include "query/rows/row_path.h"
#include "ui/commands/commands.h"

bool filter_for_selection(struct browser *browser, struct filter *filter)
{
    struct functions *functions = browser_functions(browser);
    const struct outline *outline = state_current_outline(browser);
    const function_id function = browser_selection(browser);
    const bool is_in_tree =
        outline && outline->rows->view == VIEW_TREE && function == browser_tab_selection(browser);
    if (is_in_tree ? outline_real_row(outline) == ROW_ROOT : function == NO_ID)
        return false;
    struct buffer path = {0};
    if (is_in_tree)
        row_path_write(&path, outline->rows, outline_real_row(outline));
    *filter =
        (struct filter){is_in_tree ? FILTER_SUBTREE : FILTER_FOCUS,
                        functions_keep(functions, is_in_tree ? buffer_text(&path)
                                                             : function_name(functions, function)),
                        !is_in_tree};
    vec_free(&path);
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
    struct outline *tree = filter.kind == FILTER_SUBTREE ? state_current_outline(browser) : NULL;
    if (tree && tree->cursor.count == 1 && outline_branch(tree, ROW_ROOT)->rows.count == 1) {
        outline_set_open(tree, outline_row(tree), true);
        browser_say(browser, "This row is the root already");
    } else if (state_add_filter(browser, filter.kind, text_of(filter.argument), filter.exact)) {
        show_new_root(browser);
    }
}

void filter_selected(struct browser *browser, int kind)
{
    const function_id id = browser_require_selection(browser);
    if (id == NO_ID)
        return;
    struct functions *functions = browser_functions(browser);
    const struct text module = function_at(functions, id)->module;
    if (kind == FILTER_HIDE_MODULE && module.length == 0) {
        browser_say(browser, "The profile gives this function no module or library");
        return;
    }
    const bool by_module = kind == FILTER_HIDE_MODULE;
    if (!state_add_filter(browser, (enum filter_kind)kind,
                          by_module ? module : function_name(functions, id), !by_module))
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
        last = current->at[i].kind == kind ? i : last;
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
        browser_say(browser, "This profile has no modules, files or call sites to group by");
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
