/* Both sides of a function: who calls it, and what it calls. */
#include "base/arithmetic.h"
#include "query/compare/noise.h"
#include "ui/panes/panes.h"
#include "ui/state/state.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "units/amount.h"

enum { CALLERS, CALLEES, SIDES };

struct neighbours {
    struct rows *rows;
    id_vec listed;
    struct list list;
};

/* A function that the pane was on, and the list that the walk left it by. */
struct visit {
    function_id function;
    size_t side;
};

struct callers_pane {
    function_id function;
    function_id followed; /* what the tab had selected when this was last looked at */
    uint32_t generation;
    int64_t total;
    struct neighbours sides[SIDES];
    size_t side;             /* the one with the cursor */
    VEC(struct visit) trail; /* the way back */
};

static void close_sides(struct callers_pane *pane)
{
    for (struct neighbours *side = pane->sides; side < pane->sides + SIDES; side++) {
        rows_close(side->rows);
        vec_free(&side->listed);
        side->rows = NULL;
        side->list = (struct list){0};
    }
}

static void close_pane(void *state)
{
    close_sides(state);
    vec_free(&((struct callers_pane *)state)->trail);
}

static void centre_on(struct ui_state *ui, struct callers_pane *pane, function_id function)
{
    close_sides(pane);
    pane->function = function;
    pane->followed = state_selection(ui);
    pane->generation = ui->generation;

    for (size_t index = 0; function != NO_ID && index < SIDES; index++) {
        struct neighbours *side = &pane->sides[index];
        const enum view view = index == CALLERS ? VIEW_CALLERS : VIEW_CALLEES;
        const struct order order = order_for_view(ui->analysis.shown, view, ui->metric);
        side->rows = rows_open_neighbours(ui->analysis.shown, view, &function, 1);
        side->list.count =
            rows_list(side->rows, ROW_ROOT, &order, &(struct threshold){0}, &side->listed);
    }

    pane->total = pane->sides[CALLERS].rows
                      ? rows_neighbourhood_total(pane->sides[CALLERS].rows, ui->metric)
                      : 0;
    if (pane->sides[pane->side].list.count == 0)
        pane->side = !pane->side;
}

static struct callers_pane *refreshed(struct ui_state *ui, void *state)
{
    struct callers_pane *pane = state;
    const function_id selected = state_selection(ui);
    if (selected != pane->followed)
        centre_on(ui, pane, selected);
    else if (pane->generation != ui->generation)
        centre_on(ui, pane, pane->function);
    return pane;
}

static bool open_pane(struct ui_state *ui, void *state)
{
    const function_id function = state_selection(ui);
    if (!state_require_function(ui, function))
        return false;

    centre_on(ui, state, function);
    return true;
}

static function_id at_cursor(const struct callers_pane *pane)
{
    const struct neighbours *side = &pane->sides[pane->side];
    return side->list.count ? rows_function(side->rows, side->listed.at[side->list.cursor])
                            : pane->function;
}

static function_id selected(struct ui_state *ui, void *state)
{
    return at_cursor(refreshed(ui, state));
}

static void draw_row(struct ui_state *ui, const struct neighbours *side, row_id row, int64_t whole,
                     struct name_style names, struct pen *pen)
{
    const struct profile *shown = ui->analysis.shown;
    const metric_id calls = metrics_find_count(&shown->metrics);
    const struct change cost = noise_test_row(side->rows, row, ui->metric, FIELD_TOTAL);

    pen_amount(pen, STYLE_PLAIN, state_metric(ui), cost.after, AMOUNT_CELLS);
    if (shown->compared) {
        pen_change(pen, state_metric(ui), cost);
        if (sides_have_spread(shown->sides))
            pen_margin(pen, state_metric(ui), cost);
    } else {
        pen_share(pen, STYLE_PLAIN, cost.after, whole, SHARE_CELLS);
        pen_repeat(pen, STYLE_PLAIN, " ", 1);
        pen_bar(pen, STYLE_BAR, ratio_of(cost.after, whole), 5);
    }
    if (calls != NO_ID)
        pen_amount(pen, STYLE_PLAIN, &plain_count, rows_cost(side->rows, row, calls).self,
                   COUNT_CELLS);

    pen_repeat(pen, STYLE_PLAIN, " ", 2);
    pen_function(pen, names, rows_function(side->rows, row));
    pen_end_row(pen);
}

static void draw_headings(const struct ui_state *ui, const struct neighbours *side,
                          const char *title, struct pen pen)
{
    const struct profile *shown = ui->analysis.shown;
    const bool estimated = side->rows && rows_accuracy(side->rows, ui->metric) != ACCURACY_EXACT;

    pen_heading(&pen, estimated ? "~Total" : "Total", AMOUNT_CELLS + 1, 0);
    pen_heading(&pen, shown->compared ? "Change " : "Share      ",
                shown->compared ? AMOUNT_CELLS + 1 : SHARE_CELLS + 6, 0);
    if (sides_have_spread(shown->sides))
        pen_heading(&pen, "Noise", MARGIN_CELLS, 0);
    if (metrics_find_count(&shown->metrics) != NO_ID)
        pen_heading(&pen, "Calls", COUNT_CELLS, 0);

    pen_repeat(&pen, STYLE_HEADING, " ", 2);
    pen_string(&pen, STYLE_SORTED, title);
    pen_printf(&pen, STYLE_HEADING, side->listed.count ? " (%zu)" : " (none)", side->listed.count);
    pen_fill(&pen, STYLE_HEADING);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct callers_pane *pane = refreshed(ui, state);
    pane_heading(&area,
                 pane->function == NO_ID ? TEXT("Callers")
                                         : function_name(state_functions(ui), pane->function),
                 focused);

    /* The callers get half of the lines, and those that the callees do not need. */
    const size_t lines = (size_t)MAX(area.height - SIDES, 0);
    const size_t for_callees = MIN(pane->sides[CALLEES].listed.count, lines - lines / 2);
    const int for_callers = (int)MIN(pane->sides[CALLERS].listed.count, lines - for_callees);

    for (size_t index = 0; index < SIDES; index++) {
        struct neighbours *side = &pane->sides[index];
        draw_headings(ui, side, index == CALLERS ? "Callers" : "Callees",
                      pen_on(area_take_top(&area, 1), 0));

        const struct area part = area_take_top(&area, index == CALLERS ? for_callers : area.height);
        list_fit(&side->list, side->listed.count, part.height);

        struct lookalikes lookalikes = {0};
        struct name_style names = state_names(ui);
        names.lookalikes = &lookalikes;
        for (size_t i = side->list.top; i < list_end(&side->list); i++)
            lookalikes_add(&lookalikes, names.functions,
                           rows_function(side->rows, side->listed.at[i]));

        for (size_t i = side->list.top; i < list_end(&side->list); i++) {
            struct pen pen =
                pen_begin_row(part, (int)(i - side->list.top),
                              focused && index == pane->side && i == side->list.cursor, focused);
            draw_row(ui, side, side->listed.at[i], pane->total, names, &pen);
        }
        lookalikes_free(&lookalikes);
    }
}

static void walk_to(struct ui_state *ui, struct callers_pane *pane, function_id function)
{
    struct outline *outline = state_current_outline(ui);
    if (!outline || !outline_jump_to_neighbour(outline, function))
        state_select(ui, function);
    centre_on(ui, pane, function);
}

/* The cursor goes to the function that the walk came from. */
static void walk_back(struct ui_state *ui, struct callers_pane *pane)
{
    const function_id left = pane->function;
    const struct visit visit = pane->trail.at[--pane->trail.count];
    pane->side = visit.side;
    walk_to(ui, pane, visit.function);

    struct neighbours *side = &pane->sides[pane->side];
    for (size_t i = 0; i < side->listed.count; i++)
        if (rows_function(side->rows, side->listed.at[i]) == left)
            side->list.cursor = i;
}

/* The two lists move as one. */
static bool move(struct callers_pane *pane, enum action action)
{
    const size_t callers = pane->sides[CALLERS].list.count;
    const size_t callees = pane->sides[CALLEES].list.count;
    struct list both = pane->sides[pane->side].list;
    both.count = callers + callees;
    if (pane->side == CALLEES)
        both.cursor += callers;

    if (action == ACTION_NEXT_SIBLING)
        both.cursor = callees ? callers : 0;
    else if (action == ACTION_PREVIOUS_SIBLING)
        both.cursor = 0;
    else if (!list_act(&both, action))
        return false;

    pane->side = both.cursor < callers ? CALLERS : CALLEES;
    if (pane->side == CALLEES)
        both.cursor -= callers;
    pane->sides[pane->side].list.cursor = both.cursor;
    return true;
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct callers_pane *pane = refreshed(ui, state);
    if (action == ACTION_ENTER || action == ACTION_RIGHT) {
        if (at_cursor(pane) == pane->function)
            return true;
        vec_push(&pane->trail, (struct visit){pane->function, pane->side});
        walk_to(ui, pane, at_cursor(pane));
        return true;
    }
    if ((action == ACTION_LEFT || action == ACTION_UNDO) && pane->trail.count) {
        walk_back(ui, pane);
        return true;
    }
    return action == ACTION_LEFT || move(pane, action);
}

const struct widget callers_pane = {
    .name = "Callers",
    .outlives_growth = true,
    .hints = "? help,Enter walk there,h back,J callees,K callers,Tab view,q close,v source",
    .state_size = sizeof(struct callers_pane),
    .takes_focus = true,
    .open = open_pane,
    .close = close_pane,
    .draw = draw,
    .act = act,
    .selected = selected};
