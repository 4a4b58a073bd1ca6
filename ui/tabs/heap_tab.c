/* The heap: a chart of every census, above a table of the bands at the chosen one. */
#include "base/arithmetic.h"
#include "query/tables/bands.h"
#include "ui/commands/commands.h"
#include "ui/tabs/heap_chart.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "units/amount.h"

struct heap_tab {
    const struct browser *browser;
    struct heap_chart chart;
    struct band_table table;
    struct list list;
    size_t census, base_census;
    enum band_key key;
    bool reversed;
};

static bool is_comparing(const struct heap_tab *tab)
{
    return tab->base_census != NO_CENSUS;
}

static band_id band_at_cursor(const struct heap_tab *tab)
{
    return tab->list.count ? tab->table.order.at[tab->list.cursor] : NO_ID;
}

/* The cursor follows its band, unless it is on the top row: that is where a leak shows. */
static void sort(struct heap_tab *tab, band_id followed)
{
    band_table_sort(&tab->table, tab->key, tab->reversed);
    tab->list.count = tab->table.order.count;
    for (size_t row = 0; tab->list.cursor && row < tab->list.count; row++)
        tab->list.cursor = tab->table.order.at[row] == followed ? row : tab->list.cursor;
}

static struct heap_tab *refreshed(const struct browser *browser, void *state)
{
    struct heap_tab *tab = state;
    const struct heap *heap = &browser->session->document.heap;
    const struct recipe *recipe = &browser->analysis.recipe;
    if (tab->browser && tab->census == recipe_census(recipe, heap) &&
        tab->base_census == recipe->base_census)
        return tab;
    const band_id followed = band_at_cursor(tab);
    if (!tab->browser)
        heap_chart_start(&tab->chart, heap);
    if (!tab->browser || tab->base_census != recipe->base_census)
        tab->key = recipe->base_census == NO_CENSUS ? BAND_SIZE : BAND_CHANGE;
    tab->browser = browser;
    tab->census = recipe_census(recipe, heap);
    tab->base_census = recipe->base_census;
    band_table_free(&tab->table);
    tab->table = band_table_create(heap, tab->census, tab->base_census);
    sort(tab, followed);
    return tab;
}

static void close_tab(void *state)
{
    heap_chart_free(&((struct heap_tab *)state)->chart);
    band_table_free(&((struct heap_tab *)state)->table);
}

static const struct band *band_in_row(const struct heap_tab *tab, size_t row)
{
    return &tab->table.heap->bands.at[tab->table.order.at[row]];
}

static function_id innermost(const struct heap_tab *tab, size_t row)
{
    const struct band *band = band_in_row(tab, row);
    return band->depth ? tab->table.heap->frames.at[band->first_frame + band->depth - 1] : NO_ID;
}

static bool row_matches(void *state, size_t row)
{
    const struct heap_tab *tab = state;
    return search_finds(&tab->browser->search, band_in_row(tab, row)->name, NULL) ||
           search_has(&tab->browser->search, innermost(tab, row));
}

static void draw_headings(const struct heap_tab *tab, struct pen pen)
{
    const int direction = 1 - 2 * tab->reversed;
    pen_repeat(&pen, STYLE_HEADING, " ", 1);
    pen_heading(&pen, "Live", AMOUNT_CELLS, tab->key == BAND_SIZE ? direction : 0);
    pen_heading(&pen, is_comparing(tab) ? "Change " : "%",
                is_comparing(tab) ? AMOUNT_CELLS + 1 : SHARE_CELLS,
                tab->key == BAND_CHANGE ? direction : 0);
    if (is_comparing(tab))
        pen_heading(&pen, "Ratio", RATIO_CELLS - 1, 0);
    pen_heading(&pen, "At peak", AMOUNT_CELLS, tab->key == BAND_AT_PEAK ? direction : 0);
    pen_heading(&pen, "Max", AMOUNT_CELLS, tab->key == BAND_MOST ? direction : 0);
    pen_repeat(&pen, STYLE_HEADING, " ", 2);
    pen_heading(&pen, "Band", 0, tab->key == BAND_NAME ? -direction : 0);
    pen_printf(&pen, STYLE_HEADING, ", by %s", tab->table.heap->breakdown);
    pen_fill(&pen, STYLE_HEADING);
}

static void draw_row(struct heap_tab *tab, size_t row, struct pen *pen)
{
    const band_id band = tab->table.order.at[row];
    const struct change change = change_of(tab->table.before[band], tab->table.size[band]);
    pen_amount(pen, STYLE_PLAIN, &heap_metric, change.after, AMOUNT_CELLS);
    if (is_comparing(tab)) {
        pen_change(pen, &heap_metric, change, false);
        pen_ratio(pen, change, false);
    } else {
        pen_share(pen, STYLE_PLAIN, change.after, tab->table.heap->censuses.at[tab->census].total,
                  SHARE_CELLS);
    }
    pen_amount(pen, STYLE_PLAIN, &heap_metric, tab->table.at_peak[band], AMOUNT_CELLS);
    pen_amount(pen, STYLE_PLAIN, &heap_metric, band_in_row(tab, row)->most, AMOUNT_CELLS);
    pen_repeat(pen, STYLE_PLAIN, " ", 2);
    pen_series(pen, &tab->chart, band);
    pen_repeat(pen, STYLE_PLAIN, " ", 1);
    pen_marked(pen, tab->browser, band_in_row(tab, row)->name, row_matches(tab, row), STYLE_PLAIN);
    pen_end_row(pen);
}

static void draw(struct browser *browser, void *state, struct area area, bool focused)
{
    struct heap_tab *tab = refreshed(browser, state);
    if (tab->table.heap->censuses.count == 0) {
        struct pen pen = pen_on(area, area.height > 2);
        pen_string(&pen, STYLE_QUIET,
                   "  The run ended before its first census; +RTS -i0.01 takes them more often.");
        return;
    }
    heap_chart_draw(&tab->chart, area_take_top(&area, area.height >= 12 ? area.height * 3 / 5 : 0),
                    tab->census, tab->base_census);
    draw_headings(tab, pen_on(area_take_top(&area, area.height > 1), 0));
    list_fit(&tab->list, tab->table.order.count, area.height);
    for (size_t row = tab->list.top; row < list_end(&tab->list); row++) {
        struct pen pen = list_begin_row(&tab->list, area, row, focused);
        draw_row(tab, row, &pen);
    }
}

static void status(struct browser *browser, void *state, struct pen *pen)
{
    const struct heap_tab *tab = refreshed(browser, state);
    const struct heap *heap = tab->table.heap;
    if (heap->censuses.count == 0)
        return;
    const struct census *census = &heap->censuses.at[tab->census];
    struct buffer text = {0};
    buffer_printf(&text, " Census %zu%s at ", tab->census + 1,
                  tab->census == heap->peak ? ", the peak," : "");
    amount_add(&text, &plain_nanoseconds, census->nanoseconds);
    buffer_add_string(&text, ": ");
    amount_add(&text, &heap_metric, census->total);
    buffer_add_string(&text, " live");
    if (is_comparing(tab)) {
        buffer_add_string(&text, ", ");
        change_add_amount(&text, &heap_metric,
                          change_of(heap->censuses.at[tab->base_census].total, census->total));
        buffer_printf(&text, " since census %zu", tab->base_census + 1);
    }
    pen_text(pen, STYLE_STRONG, buffer_text(&text));
    vec_free(&text);
}

/* With thousands of censuses, one at a time is too slow a way across the chart. */
static int stride(const struct heap_tab *tab)
{
    return (int)MAX(tab->table.heap->censuses.count / 10, 1);
}

static void show_stack(struct browser *browser, const struct heap_tab *tab)
{
    const band_id id = band_at_cursor(tab);
    if (id == NO_ID || (tab->table.size[id] == 0 && tab->table.before[id] == 0)) {
        browser_say(browser, "This band is empty at this census");
        return;
    }
    const struct band *band = &tab->table.heap->bands.at[id];
    const struct bookmark stack = {
        .cursor = {tab->table.heap->frames.at + band->first_frame, band->depth, 0},
        .line = LINE_UNPLACED};
    browser->tab = TAB_TREE;
    bookmark_restore(&stack, state_current_outline(browser));
}

static bool act(struct browser *browser, void *state, enum action action)
{
    struct heap_tab *tab = refreshed(browser, state);
    if (action == ACTION_SORT || action == ACTION_REVERSE) {
        if (action == ACTION_SORT)
            tab->key =
                (tab->key + 1 + (tab->key == BAND_SIZE && !is_comparing(tab))) % BAND_KEY_COUNT;
        tab->reversed = action == ACTION_REVERSE && !tab->reversed;
        sort(tab, band_at_cursor(tab));
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        step_census(browser, action == ACTION_LEFT ? -stride(tab) : stride(tab));
    } else if (action == ACTION_ENTER) {
        show_stack(browser, tab);
    } else {
        return list_act(&tab->list, action) || list_find(&tab->list, action, row_matches, tab);
    }
    return true;
}

static function_id selected(struct browser *browser, void *state)
{
    const struct heap_tab *tab = refreshed(browser, state);
    return tab->list.count ? innermost(tab, tab->list.cursor) : NO_ID;
}

static void select_function(struct browser *browser, void *state, function_id function)
{
    struct heap_tab *tab = refreshed(browser, state);
    for (size_t row = tab->list.count; row-- > 0;)
        tab->list.cursor = innermost(tab, row) == function ? row : tab->list.cursor;
}

static void describe_matches(struct browser *browser, void *state, struct buffer *out)
{
    struct heap_tab *tab = refreshed(browser, state);
    size_t count = 0;
    int64_t bytes = 0;
    for (size_t row = 0; row < tab->list.count; row++) {
        const bool is_match = row_matches(tab, row);
        count += is_match;
        bytes += is_match ? tab->table.size[tab->table.order.at[row]] : 0;
    }
    buffer_printf(out, "%zu band%s, ", count, count == 1 ? "" : "s");
    amount_add(out, &heap_metric, bytes);
}

const struct widget heap_tab = {
    .name = "Heap",
    .hints = "? help,[] census,hl skip,b baseline,Enter its stack,/ search,q quit,s sort",
    .state_size = sizeof(struct heap_tab),
    .close = close_tab,
    .draw = draw,
    .act = act,
    .selected = selected,
    .select = select_function,
    .status = status,
    .describe_matches = describe_matches};
