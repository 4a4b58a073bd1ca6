/* Choosing the tab on show, and asking things of it. */
#include "session/function_choice.h"
#include "ui/state/state.h"
#include "units/amount.h"

const struct tab *state_find_tab(const struct ui_state *ui, unsigned number)
{
    const size_t count = ui->tabs.count;
    size_t first = 0;
    if (ui->tab && ui->tab->number == number)
        first = (size_t)(ui->tab - ui->tabs.at) + 1;

    for (size_t i = 0; i < count; i++) {
        const struct tab *tab = &ui->tabs.at[(first + i) % count];
        if (tab->number == number)
            return tab;
    }
    return NULL;
}

void state_show_tab(struct ui_state *ui, unsigned number)
{
    const struct tab *tab = state_find_tab(ui, number);
    if (tab)
        ui->tab = tab;
}

void state_show_tab_named(struct ui_state *ui, const char *name)
{
    for (size_t i = 0; i < ui->tabs.count; i++) {
        const struct tab *tab = &ui->tabs.at[i];
        const bool can_show = !tab->shows_census || ui->analysis.recipe.shows_census;
        if (can_show && strcmp(tab->name, name) == 0)
            ui->tab = tab;
    }
}

bool state_act_on_tab(struct ui_state *ui, enum action action)
{
    return ui->tab->widget->act(ui, ui->tab->state, action);
}

function_id state_selection(struct ui_state *ui)
{
    const struct tab *tab = ui->tab;
    return tab->widget->selected ? tab->widget->selected(ui, tab->state) : NO_ID;
}

void state_select(struct ui_state *ui, function_id function)
{
    const struct tab *tab = ui->tab;
    if (function != NO_ID && tab->widget->select && state_selection(ui) != function)
        tab->widget->select(ui, tab->state, function);
}

void state_select_named(struct ui_state *ui, const char *name, struct error *error)
{
    id_vec chosen = {0};
    if (!ui->analysis.shown)
        fail(error, "This file has no costs by function");
    else if (function_choose(&ui->analysis, name, &chosen, error))
        state_select(ui, chosen.at[0]);
    vec_free(&chosen);
}

bool state_require_function(struct ui_state *ui, function_id function)
{
    if (function == NO_ID)
        state_say(ui, "Select a function first");
    return function != NO_ID;
}

static void add_counted(struct buffer *out, size_t count, const char *one, const char *many)
{
    amount_add_grouped(out, count);
    buffer_printf(out, " %s", count == 1 ? one : many);
}

static void describe_coverage(const struct ui_state *ui, struct coverage coverage,
                              struct buffer *out)
{
    const bool shows_nodes = ui->tab->number == TAB_TREE || ui->tab->number == TAB_FLAME;
    if (shows_nodes && coverage.nodes > coverage.functions) {
        add_counted(out, coverage.nodes, "match", "matches");
        buffer_add_string(out, " in ");
        add_counted(out, coverage.functions, "function", "functions");
    } else {
        add_counted(out, coverage.functions, "match", "matches");
    }

    const struct profile *shown = ui->analysis.shown;
    const struct profile *whole = ui->share == SHARE_OF_ALL ? ui->analysis.whole : shown;
    const bool is_estimate = shown->graph || state_metric(ui)->accuracy != ACCURACY_EXACT;
    buffer_add_string(out, is_estimate ? ", ~" : ", ");
    amount_add_share(out, coverage.cost, profile_magnitude(whole, ui->metric));
    buffer_printf(out, "%% of %s", state_metric(ui)->name);
}

void state_describe_matches(struct ui_state *ui, struct buffer *out)
{
    const struct tab *tab = ui->tab;
    if (tab->widget->describe_matches && tab->widget->describe_matches(ui, tab->state, out))
        return;

    const struct coverage coverage = search_coverage(&ui->search, ui->analysis.shown, ui->metric);
    if (coverage.functions)
        describe_coverage(ui, coverage, out);
    else
        buffer_add_string(out, "no match");
}
