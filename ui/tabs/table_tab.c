#include "ui/tabs/table_tab.h"

#include "base/arithmetic.h"
#include "base/progress.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/page.h"
#include "ui/widgets/short_name.h"
#include "ui/widgets/table_cells.h"
#include "units/amount.h"

/* The summary gives way rather than leave the rows fewer lines than this. */
enum { LEAST_TABLE_LINES = 6 };

static const struct table_extras *const all_extras[] = {&heap_extras, &hot_extras,
                                                        &lifetimes_extras, &pauses_extras};

static const struct table_extras no_extras = {0};

struct table_tab {
    const struct table_kind *kind;
    const struct table_extras *extras;
    void *extras_state;

    /* The table is filled when it is first needed, and again when these no longer hold. */
    bool is_filled;
    bool is_partial; /* its filling or sorting was cancelled */
    struct table_request request;
    uint32_t generation, document_version;

    struct table table, upper;
    size_t usual_sort; /* the column that the kind sorts by */
    struct table_widths widths;
    struct list list;
    const struct search *search;
};

static uint32_t row_at_cursor(const struct table_tab *tab)
{
    return tab->list.count ? tab->table.order.at[tab->list.cursor] : NO_ID;
}

static struct table_view view_of(const struct table_tab *tab)
{
    return (struct table_view){&tab->table, &tab->request, row_at_cursor(tab), tab->extras_state};
}

/* The cursor follows its row, unless it is on the top one: that is where a leak shows. In a
 * comparison it goes there, to the changes. */
static uint32_t id_to_follow(const struct table_tab *tab)
{
    if (tab->kind->follows_analysis && tab->request.shown && tab->request.shown->compared)
        return NO_ID;
    return tab->list.cursor ? tab->table.rows.at[row_at_cursor(tab)].id : NO_ID;
}

static void sort(struct table_tab *tab, uint32_t followed)
{
    const struct table *table = &tab->table;
    table_sort(&tab->table);

    tab->list.count = table->order.count;
    tab->list.cursor = 0;
    for (size_t line = 0; followed != NO_ID && line < table->order.count; line++)
        if (table->rows.at[table->order.at[line]].id == followed)
            tab->list.cursor = line;
}

static void fill(struct table_tab *tab)
{
    struct table *table = &tab->table;
    const uint32_t followed = id_to_follow(tab);
    const size_t chosen_sort = table->sorted_by;
    const bool reversed = table->reversed;

    table_free(table);
    table_make(table, tab->kind, &tab->request);
    tab->widths = table_measure(table);
    table_free(&tab->upper);
    if (tab->extras->upper_kind)
        table_make(&tab->upper, tab->extras->upper_kind, &tab->request);

    /* The user's order stands until the table prefers another, as when a comparison begins. */
    const size_t usual_sort = table->sorted_by;
    if (tab->is_filled && usual_sort == tab->usual_sort && chosen_sort < table->column_count)
        table->sorted_by = chosen_sort;
    table->reversed = reversed;
    tab->usual_sort = usual_sort;
    tab->is_filled = true;
    sort(tab, followed);
    tab->is_partial = progress_cancelled();
}

static bool is_current(const struct table_tab *tab, const struct table_request *request,
                       uint32_t generation)
{
    const bool follows = tab->kind->follows_analysis || tab->kind->follows_time;
    if (!tab->is_filled || tab->is_partial || (follows && tab->generation != generation))
        return false;
    return tab->request.census == request->census &&
           tab->request.base_census == request->base_census &&
           tab->request.cutoff == request->cutoff;
}

static void reset_extras(struct table_tab *tab)
{
    if (tab->extras->close)
        tab->extras->close(tab->extras_state);
    memset(tab->extras_state, 0, tab->extras->state_size);
}

static struct table_tab *refreshed(const struct ui_state *ui, void *state)
{
    struct table_tab *tab = state;
    const struct table_request request =
        analysis_table_request(&ui->analysis, ui->session, ui->metric, ui->cutoff);
    const bool has_grown = tab->document_version != ui->document_version;
    if (has_grown)
        reset_extras(tab);
    const bool is_stale = has_grown || !is_current(tab, &request, ui->generation);

    tab->request = request;
    tab->generation = ui->generation;
    tab->document_version = ui->document_version;
    tab->search = &ui->search;
    if (is_stale)
        fill(tab);
    return tab;
}

static void close_tab(void *state)
{
    struct table_tab *tab = state;
    reset_extras(tab);
    free(tab->extras_state);
    table_free(&tab->table);
    table_free(&tab->upper);
}

static bool line_matches(void *state, size_t line)
{
    const struct table_tab *tab = state;
    const struct table *table = &tab->table;
    const uint32_t row = table->order.at[line];
    if (search_has(tab->search, table->rows.at[row].function))
        return true;
    return table->columns[0].type == COLUMN_NAME &&
           search_finds(tab->search, table_text(table, row, 0, NULL), NULL);
}

static void draw_lines(const struct buffer *lines, enum style style, struct area *area)
{
    for (struct text rest = buffer_text(lines), line; text_take_line(&rest, &line);) {
        while (line.length && area->height > LEAST_TABLE_LINES) {
            struct pen pen = pen_on(area_take_top(area, 1), 0);
            pen_take(&pen, 1);
            pen_text(&pen, style, text_take_wrapped(&line, area->width - 2));
        }
    }
}

static void draw_summary(const struct table *table, struct area *area)
{
    draw_lines(&table->findings, STYLE_NOTICE, area);
    draw_lines(&table->summary, STYLE_PLAIN, area);
}

/* Its rows come before those of the main table, which can scroll. */
static void draw_upper(const struct table *table, struct area *area)
{
    enum { LEAST_MAIN_LINES = 3 };
    draw_summary(table, area);
    if (table->rows.count == 0 || area->height < LEAST_MAIN_LINES + 2)
        return;

    const struct table_widths widths = table_measure(table);
    table_draw_headings(table, &widths, pen_on(area_take_top(area, 1), 0));
    for (uint32_t row = 0; row < table->rows.count && area->height > LEAST_MAIN_LINES; row++) {
        struct pen pen = pen_on(area_take_top(area, 1), 0);
        pen_take(&pen, 1);
        table_draw_cells(table, &widths, row, &pen);
        pen_take(&pen, NAME_GAP);
        pen_text(&pen, STYLE_PLAIN, table_text(table, row, 0, NULL));
    }
}

static void draw_name(const struct ui_state *ui, struct table_tab *tab, size_t line,
                      struct pen *pen)
{
    const struct table *table = &tab->table;
    const uint32_t row = table->order.at[line];
    pen_repeat(pen, STYLE_PLAIN, " ", NAME_GAP);
    if (tab->extras->draw_mark) {
        const struct table_view view = view_of(tab);
        tab->extras->draw_mark(&view, row, pen);
    }

    struct buffer spelled = {0};
    struct buffer shortened = {0};
    struct text name = table_text(table, row, 0, &spelled);
    if (table->columns[0].type == COLUMN_FUNCTION && !ui->full_names)
        name = short_name(&shortened, name, pen_room(pen));
    else if (!ui->full_names)
        name = short_label(&shortened, name, pen_room(pen));
    pen_marked(pen, &ui->search, name, line_matches(tab, line), STYLE_PLAIN);
    pen_repeat(pen, STYLE_PLAIN, " ", NAME_GAP);
    pen_text(pen, STYLE_QUIET, table_remark(table, row));
    vec_free(&spelled);
    vec_free(&shortened);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct table_tab *tab = refreshed(ui, state);
    const struct table *table = &tab->table;
    draw_upper(&tab->upper, &area);
    if (table->why_empty) {
        struct pen pen = pen_on(area, area.height > 2);
        pen_printf(&pen, STYLE_QUIET, "  %s", table->why_empty);
        return;
    }

    if (tab->extras->draw_above) {
        const struct table_view view = view_of(tab);
        tab->extras->draw_above(&view, &area);
    }
    draw_summary(table, &area);

    struct table_widths widths = tab->widths;
    table_drop_spare_columns(table, &widths, area.width);
    table_fit_histograms(table, &widths, area.width);
    table_draw_headings(table, &widths, pen_on(area_take_top(&area, area.height > 1), 0));

    list_fit(&tab->list, table->order.count, area.height);
    for (size_t line = tab->list.top; line < list_end(&tab->list); line++) {
        struct pen pen = list_begin_row(&tab->list, area, line, focused);
        table_draw_cells(table, &widths, table->order.at[line], &pen);
        if (column_names_rows(&table->columns[0]))
            draw_name(ui, tab, line, &pen);
        pen_end_row(&pen);
    }
}

static void status(struct ui_state *ui, void *state, struct pen *pen)
{
    const struct table_tab *tab = refreshed(ui, state);
    const struct table *table = &tab->table;
    const struct table_view view = view_of(tab);
    if (tab->extras->draw_status)
        tab->extras->draw_status(&view, pen);

    if (table->status.count) {
        pen_take(pen, 1);
        pen_text(pen, STYLE_STRONG, buffer_text(&table->status));
        if (table->status_note)
            pen_printf(pen, STYLE_QUIET, "   %s", table->status_note);
    } else if (view.row != NO_ID && table->rows.at[view.row].function != NO_ID) {
        pen_full_name(pen, state_names(ui), table->rows.at[view.row].function);
    }
}

/* The next column on the screen that has a key, going round. */
static size_t next_sort_column(const struct table *table)
{
    const struct table_layout layout = table_layout(table, ON_SCREEN);
    size_t current = 0;
    while (current + 1 < layout.count && layout.at[current] != table->sorted_by)
        current++;

    for (size_t step = 1; step <= layout.count; step++) {
        const size_t column = layout.at[(current + step) % layout.count];
        if (table->columns[column].key)
            return column;
    }
    return table->sorted_by;
}

static bool change_order(struct table_tab *tab, enum action action)
{
    struct table *table = &tab->table;
    if ((action != ACTION_SORT && action != ACTION_REVERSE) || table->sorted_by == NO_COLUMN)
        return false;

    const size_t sorted_by = table->sorted_by;
    const bool reversed = table->reversed;
    const uint32_t followed = id_to_follow(tab);
    if (action == ACTION_SORT) {
        table->sorted_by = next_sort_column(table);
        table->reversed = false;
    } else {
        table->reversed = !table->reversed;
    }
    sort(tab, followed);

    if (progress_cancelled()) {
        table->sorted_by = sorted_by;
        table->reversed = reversed;
        tab->is_partial = true;
    }
    return true;
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct table_tab *tab = refreshed(ui, state);
    const struct table_view view = view_of(tab);
    if (tab->extras->act && tab->extras->act(ui, &view, action))
        return true;
    return change_order(tab, action) || list_act(&tab->list, action) ||
           list_find(&tab->list, action, line_matches, tab);
}

static function_id selected(struct ui_state *ui, void *state)
{
    const struct table_tab *tab = refreshed(ui, state);
    const uint32_t row = row_at_cursor(tab);
    return row == NO_ID ? NO_ID : tab->table.rows.at[row].function;
}

static void select_function(struct ui_state *ui, void *state, function_id function)
{
    struct table_tab *tab = refreshed(ui, state);
    const struct table *table = &tab->table;
    for (size_t line = 0; line < table->order.count; line++) {
        if (table->rows.at[table->order.at[line]].function == function) {
            tab->list.cursor = line;
            return;
        }
    }
}

static bool describe_matches(struct ui_state *ui, void *state, struct buffer *out)
{
    struct table_tab *tab = refreshed(ui, state);
    const struct table *table = &tab->table;
    if (table->columns[0].type != COLUMN_NAME)
        return false;

    size_t count = 0;
    int64_t sum = 0;
    for (size_t line = 0; line < table->order.count; line++) {
        if (!line_matches(tab, line))
            continue;
        count++;
        if (table->sum_column != NO_COLUMN)
            sum = saturating_add(sum, table_cell(table, table->order.at[line], table->sum_column));
    }

    buffer_printf(out, "%zu %s%s", count, table->row_noun, count == 1 ? "" : "s");
    if (table->sum_column != NO_COLUMN) {
        buffer_add_string(out, ", ");
        amount_add(out, table->columns[table->sum_column].metric, sum);
    }
    return true;
}

static const struct widget table_widget = {.outlives_growth = true,
                                           .close = close_tab,
                                           .draw = draw,
                                           .act = act,
                                           .selected = selected,
                                           .select = select_function,
                                           .status = status,
                                           .describe_matches = describe_matches};

static const struct table_extras *extras_of(const struct table_kind *kind)
{
    for (size_t i = 0; i < LENGTH(all_extras); i++)
        if (all_extras[i]->kind == kind)
            return all_extras[i];
    return &no_extras;
}

struct tab table_tab_create(const struct table_kind *kind)
{
    struct table_tab *tab = memory_zeroed(1, sizeof *tab);
    tab->kind = kind;
    tab->extras = extras_of(kind);
    tab->extras_state = memory_zeroed(1, tab->extras->state_size);

    const char *hints = tab->extras->hints;
    return (struct tab){.widget = &table_widget,
                        .state = tab,
                        .name = kind->title,
                        .hints =
                            hints ? hints : "? help,/ search,s sort,I reverse,i details,q quit",
                        .number = kind->tab,
                        .ignores_filters = !kind->follows_analysis,
                        .follows_time = kind->follows_time,
                        .shows_census = kind->shows_census};
}
