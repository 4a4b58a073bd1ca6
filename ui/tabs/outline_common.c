#include "ui/tabs/outline_common.h"

#include "base/progress.h"
#include "query/rows/locate.h"
#include "ui/tabs/columns.h"
#include "ui/widgets/figures.h"
#include "units/amount.h"

function_id outline_tab_selected(struct ui_state *ui, void *state)
{
    (void)state;
    const struct outline *outline = state_current_outline(ui);
    const row_id row = outline_row(outline);
    return row == ROW_ROOT || row == ROW_REST ? NO_ID : rows_function(outline->rows, row);
}

static bool jump(struct outline *outline, row_id row)
{
    if (row != ROW_ROOT && row != outline_row(outline) && !progress_cancelled())
        outline_jump_to(outline, row);
    return row != ROW_ROOT;
}

void outline_tab_select(struct ui_state *ui, void *state, function_id function)
{
    (void)state;
    struct outline *outline = state_current_outline(ui);
    bool *only = memory_zeroed(functions_count(state_functions(ui)), sizeof *only);
    only[function] = true;
    rows_set_matches(outline->rows, only);
    jump(outline, locate_match(outline->rows, ui->metric));
    rows_set_matches(outline->rows, ui->search.matches);
    free(only);
}

void outline_tab_descend(struct ui_state *ui, int levels)
{
    struct outline *outline = state_current_outline(ui);
    row_id row = outline_real_row(outline);
    if (row == outline_row(outline) && row != ROW_ROOT && levels > 0)
        row = outline_chain(outline, vec_last(&outline->cursor)).last;
    for (; levels > 0 && row != ROW_ROOT && rows_has_children(outline->rows, row); levels--) {
        /* The runtime's own rows are passed over while the program has any. */
        const row_id child = locate_heaviest_child(outline->rows, row, ui->metric);
        row = child != ROW_ROOT ? child : outline_branch(outline, row)->rows.at[0];
    }
    jump(outline, row);
}

bool outline_tab_act(struct ui_state *ui, enum action action)
{
    struct outline *outline = state_current_outline(ui);
    if (action == ACTION_HOT_PATH) {
        if (!jump(outline,
                  locate_along_hot_path(outline->rows, outline_real_row(outline), ui->metric)))
            state_say(ui, "There is nothing below this row");
        return true;
    }
    if (!ui->search.matches)
        return false;
    if (action == ACTION_BEST_MATCH)
        return jump(outline, locate_match(outline->rows, ui->metric));
    return (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) &&
           outline_move_to_match(outline, action == ACTION_NEXT_MATCH ? 1 : -1);
}

static void add_figures(struct buffer *out, struct ui_state *ui, struct outline *outline)
{
    const struct step *step = vec_last(&outline->cursor);
    const struct metric *metric = state_metric(ui);
    const struct profile *profile = outline->rows->profile;
    const struct change total = step_tested_change(outline, step, ui->metric, FIELD_TOTAL);
    const int64_t self = step_change(outline, step, ui->metric, FIELD_SELF).after;
    buffer_add_string(out,
                      rows_accuracy(outline->rows, ui->metric) == ACCURACY_EXACT ? "  " : "  ~");
    if (profile->compared) {
        amount_add(out, metric, total.before);
        buffer_add_string(out, " -> ");
    }
    amount_add(out, metric, total.after);
    if (profile->compared) {
        buffer_add_string(out, change_is_noise(total) ? ", within noise" : "");
    } else if (outline->cursor.count > 1 && metric->kind == METRIC_COST) {
        buffer_add_string(out, ", ");
        amount_add_share(
            out, total.after,
            rows_cost(outline->rows, rows_parent(outline->rows, step->row), ui->metric).total);
        buffer_add_string(out, "% of parent");
    } else if (self != total.after) {
        buffer_add_string(out, ", self ");
        amount_add(out, metric, self);
    }
    if (outline_chain(outline, step).length > 1)
        buffer_add_string(out, "; z unfolds");
    if (rows_is_cut(outline->rows, step->row))
        buffer_add_string(out, "; callers cut, r folds recursion");
    buffer_add_byte(out, ' ');
}

void outline_tab_status(struct ui_state *ui, void *state, struct pen *pen)
{
    const function_id function = outline_tab_selected(ui, state);
    struct outline *outline = state_current_outline(ui);
    if (function == NO_ID) {
        pen_string(pen, STYLE_QUIET,
                   outline->cursor.count ? " l lists these rows; L changes the threshold" : "");
        return;
    }
    struct buffer figures = {0};
    add_figures(&figures, ui, outline);
    struct pen end = pen_take_end(pen, pen_room(pen) > 50 ? (int)figures.count : 0);
    pen_text(&end, STYLE_PLAIN, buffer_text(&figures));
    pen_full_name(pen, state_names(ui), function);
    vec_free(&figures);
}

bool outline_tab_draw_empty(struct ui_state *ui, struct area area)
{
    if (state_current_outline(ui)->cursor.count)
        return false;
    struct pen pen = pen_on(area, area.height > 2);
    pen_string(&pen, STYLE_QUIET,
               ui->analysis.recipe.filters.count
                   ? "  The filters leave no rows; u undoes the last of them."
                   : "  This profile has no costs to show here.");
    return true;
}
