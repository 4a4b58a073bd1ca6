/* What the tabs of a file's own tables have beyond their rows. */
#include "ui/state/state.h"
#include "ui/state/time_moves.h"
#include "ui/tabs/heap_chart.h"
#include "ui/tabs/table_tab.h"

/* The heap: a chart of every census, above the bands at the chosen one. */

enum { LEAST_LINES_WITH_CHART = 12 };

static struct heap_chart *chart_of(const struct table_view *view)
{
    const struct document *document = view->request->document;
    struct heap_chart *chart = view->state;
    if (!chart->heap)
        heap_chart_start(chart, &document->heap, &document->tracks);
    return chart;
}

static void close_chart(void *chart)
{
    heap_chart_free(chart);
}

static void draw_chart(const struct table_view *view, struct area *area)
{
    if (area->height >= LEAST_LINES_WITH_CHART)
        heap_chart_draw(chart_of(view), area_take_top(area, area->height * 3 / 5),
                        view->request->census, view->request->base_census);
}

static void draw_series(const struct table_view *view, uint32_t row, struct pen *pen)
{
    pen_series(pen, chart_of(view), view->table->rows.at[row].id);
    pen_repeat(pen, STYLE_PLAIN, " ", 1);
}

static bool is_empty_band(const struct table *table, uint32_t row)
{
    return table_cell(table, row, table_find_column(table, "live")) == 0 &&
           table_cell(table, row, table_find_column(table, "base_live")) == 0;
}

static void show_stack(struct ui_state *ui, const struct table_view *view)
{
    if (view->row == NO_ID || is_empty_band(view->table, view->row)) {
        state_say(ui, "This band is empty at this census");
        return;
    }

    const struct table_request *request = view->request;
    id_vec functions = {0};
    heap_band_stack(&request->document->heap, view->table->rows.at[view->row].id, request->census,
                    request->base_census, &functions);

    const struct bookmark stack = {.cursor = {functions.at, functions.count, 0},
                                   .line = LINE_UNPLACED};
    state_show_tab(ui, TAB_TREE);
    bookmark_restore(&stack, state_current_outline(ui));
    vec_free(&functions);
}

static bool act_on_heap(struct ui_state *ui, const struct table_view *view, enum action action)
{
    /* With thousands of censuses, one at a time is too slow a way across the chart. */
    const int stride = (int)MAX(view->request->document->heap.censuses.count / 10, 1);
    if (action == ACTION_LEFT)
        state_step_census(ui, -stride);
    else if (action == ACTION_RIGHT)
        state_step_census(ui, stride);
    else if (action == ACTION_ENTER)
        show_stack(ui, view);
    else
        return false;
    return true;
}

const struct table_extras heap_extras = {
    .kind = &heap_table,
    .hints = "? help,[] census,hl skip,b baseline,Enter its stack,/ search,q quit,s sort,@ range",
    .state_size = sizeof(struct heap_chart),
    .close = close_chart,
    .draw_above = draw_chart,
    .draw_mark = draw_series,
    .act = act_on_heap};

/* LLVM's hot list: keys for its cutoff. */

static const double cutoffs[] = {10, 20, 30, 40,   50,    60,     70,     80,
                                 90, 95, 99, 99.9, 99.99, 99.999, 99.9999};

static double cutoff_above(double cutoff)
{
    for (size_t i = 0; i < LENGTH(cutoffs); i++)
        if (cutoffs[i] > cutoff)
            return cutoffs[i];
    return cutoff;
}

static double cutoff_below(double cutoff)
{
    for (size_t i = LENGTH(cutoffs); i-- > 0;)
        if (cutoffs[i] < cutoff)
            return cutoffs[i];
    return cutoff;
}

static bool change_cutoff(struct ui_state *ui, const struct table_view *view, enum action action)
{
    if (action == ACTION_LATER)
        ui->cutoff = cutoff_above(view->request->cutoff);
    else if (action == ACTION_EARLIER)
        ui->cutoff = cutoff_below(view->request->cutoff);
    else
        return false;
    return true;
}

static void draw_cutoff(const struct table_view *view, struct pen *pen)
{
    const int width = (int)strlen(" cutoff 99.9999% ");
    struct pen end = pen_take_end(pen, width);
    char *cutoff = string_printf("cutoff %g%% ", view->request->cutoff);
    pen_right(&end, STYLE_PLAIN, text_of(cutoff), width);
    free(cutoff);
}

const struct table_extras hot_extras = {
    .kind = &hot_table,
    .hints = "? help,[] cutoff,i lines and calls,Enter focus,/ search,s sort,q quit",
    .draw_status = draw_cutoff,
    .act = change_cutoff};

/* GHC's runtime: the figures of the run, above its pauses. */

static bool show_pause(struct ui_state *ui, const struct table_view *view, enum action action)
{
    if (action != ACTION_ENTER || view->row == NO_ID)
        return false;

    const struct table *table = view->table;
    const int64_t start =
        table_cell(table, view->row, table_find_column(table, "start_nanoseconds"));
    const int64_t length = table_cell(table, view->row, table_find_column(table, "nanoseconds"));
    return time_show_range(ui, (struct time_range){start, start + MAX(length, 1)});
}

const struct table_extras pauses_extras = {
    .kind = &pauses_table,
    .hints = "? help,Enter in the timeline,s sort,I reverse,i details,q quit",
    .upper_kind = &runtime_table,
    .act = show_pause};

/* Lifetimes have no names to search, and only one order. */

const struct table_extras lifetimes_extras = {.kind = &lifetimes_table,
                                              .hints = "? help,i details,q quit"};
