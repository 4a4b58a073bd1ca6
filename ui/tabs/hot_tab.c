/* LLVM's hot function list. */
#include "query/tables/hot_list.h"
#include "ui/browser.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/page.h"
#include "ui/widgets/short_name.h"
#include "units/amount.h"

enum { SAMPLE_CELLS = 12 };

struct hot_tab {
    const struct browser *browser; /* NULL until the list is made */
    struct hot_list hot;
    struct list list;
    enum hot_key key;
    bool reversed;
};

static const struct records *records_of(const struct browser *browser)
{
    return browser->session->document.records;
}

static void remake(struct hot_tab *tab, const struct browser *browser)
{
    const uint32_t followed = tab->list.cursor ? tab->hot.rows.at[tab->list.cursor].record : NO_ID;
    tab->browser = browser;
    hot_list_free(&tab->hot);
    tab->hot = hot_list_create(records_of(browser), browser->cutoff);
    hot_list_sort(&tab->hot, records_of(browser), browser_functions(browser), tab->key,
                  tab->reversed);
    tab->list.count = tab->hot.rows.count;
    tab->list.cursor = 0;
    for (size_t row = 0; row < tab->list.count; row++)
        tab->list.cursor = tab->hot.rows.at[row].record == followed ? row : tab->list.cursor;
}

static struct hot_tab *ready(const struct browser *browser, void *state)
{
    struct hot_tab *tab = state;
    if (!tab->browser)
        remake(tab, browser);
    return tab;
}

static void close_tab(void *state)
{
    hot_list_free(&((struct hot_tab *)state)->hot);
}

static bool row_matches(void *state, size_t row)
{
    const struct hot_tab *tab = state;
    return search_has(&tab->browser->search, tab->hot.rows.at[row].function);
}

static void draw_summary(const struct hot_tab *tab, struct area *area)
{
    struct buffer summary = {0};
    hot_list_add_summary(&summary, &tab->hot);
    for (struct text rest = buffer_text(&summary), line; text_take_line(&rest, &line);) {
        while (line.length && area->height > 6) {
            struct pen pen = pen_on(area_take_top(area, 1), 0);
            pen_take(&pen, 1);
            pen_text(&pen, STYLE_PLAIN, text_take_wrapped(&line, area->width - 2));
        }
    }
    vec_free(&summary);
}

static void pen_samples(struct pen *pen, uint64_t count)
{
    struct buffer text = {0};
    buffer_add_unsigned(&text, count);
    if (text.count >= SAMPLE_CELLS) {
        text.count = 0;
        buffer_printf(&text, "%.4e", (double)count);
    }
    pen_right(pen, STYLE_PLAIN, buffer_text(&text), SAMPLE_CELLS);
    vec_free(&text);
}

static void draw_row(struct hot_tab *tab, size_t index, struct pen *pen)
{
    const struct hot_row *row = &tab->hot.rows.at[index];
    struct buffer name = {0}, shortened = {0};
    pen_samples(pen, row->total);
    hot_list_add_share(&name, row->total, tab->hot.total);
    pen_right(pen, STYLE_PLAIN, buffer_text(&name), 8);
    name.count = 0;
    pen_samples(pen, row->max);
    pen_samples(pen, row->entry);
    pen_repeat(pen, STYLE_PLAIN, " ", 2);
    hot_row_add_name(&name, records_of(tab->browser), browser_functions(tab->browser), row);
    pen_marked(pen, tab->browser,
               tab->browser->full_names ? buffer_text(&name)
                                        : short_name(&shortened, buffer_text(&name), pen_room(pen)),
               row_matches(tab, index), STYLE_PLAIN);
    pen_end_row(pen);
    vec_free(&name);
    vec_free(&shortened);
}

static void draw(struct browser *browser, void *state, struct area area, bool focused)
{
    struct hot_tab *tab = ready(browser, state);
    const int direction = 1 - 2 * tab->reversed;
    draw_summary(tab, &area);
    struct pen heading = pen_on(area_take_top(&area, area.height > 1), 0);
    pen_heading(&heading, "Total", SAMPLE_CELLS + 1, tab->key == HOT_TOTAL ? direction : 0);
    pen_heading(&heading, "Share", 8, 0);
    pen_heading(&heading, "Max", SAMPLE_CELLS, tab->key == HOT_MAX ? direction : 0);
    pen_heading(&heading, "Entry", SAMPLE_CELLS, tab->key == HOT_ENTRY ? direction : 0);
    pen_repeat(&heading, STYLE_HEADING, " ", 2);
    pen_heading(&heading, "Function", 0, tab->key == HOT_NAME ? -direction : 0);
    pen_fill(&heading, STYLE_HEADING);
    list_fit(&tab->list, tab->hot.rows.count, area.height);
    for (size_t row = tab->list.top; row < list_end(&tab->list); row++) {
        struct pen pen = list_begin_row(&tab->list, area, row, focused);
        draw_row(tab, row, &pen);
    }
}

static double next_cutoff(double cutoff, enum action action)
{
    static const double stops[] = {10, 20, 30, 40,   50,    60,     70,     80,
                                   90, 95, 99, 99.9, 99.99, 99.999, 99.9999};
    for (size_t i = 0; i < LENGTH(stops); i++) {
        const double stop = stops[action == ACTION_LATER ? i : LENGTH(stops) - 1 - i];
        if (action == ACTION_LATER ? stop > cutoff : stop < cutoff)
            return stop;
    }
    return cutoff;
}

static bool act(struct browser *browser, void *state, enum action action)
{
    struct hot_tab *tab = ready(browser, state);
    if (action == ACTION_EARLIER || action == ACTION_LATER) {
        browser->cutoff = next_cutoff(browser->cutoff, action);
    } else if (action == ACTION_SORT || action == ACTION_REVERSE) {
        tab->key = (tab->key + (action == ACTION_SORT)) % HOT_KEY_COUNT;
        tab->reversed = action == ACTION_REVERSE && !tab->reversed;
    } else {
        return list_act(&tab->list, action) || list_find(&tab->list, action, row_matches, tab);
    }
    remake(tab, browser);
    return true;
}

static function_id selected(struct browser *browser, void *state)
{
    const struct hot_tab *tab = ready(browser, state);
    return tab->list.count ? tab->hot.rows.at[tab->list.cursor].function : NO_ID;
}

static void select_function(struct browser *browser, void *state, function_id function)
{
    struct hot_tab *tab = ready(browser, state);
    for (size_t row = tab->list.count; row-- > 0;)
        tab->list.cursor = tab->hot.rows.at[row].function == function ? row : tab->list.cursor;
}

static void status(struct browser *browser, void *state, struct pen *pen)
{
    struct pen end = pen_take_end(pen, 17);
    char *cutoff = string_printf("cutoff %g%% ", browser->cutoff);
    pen_right(&end, STYLE_PLAIN, text_of(cutoff), 17);
    free(cutoff);
    if (selected(browser, state) != NO_ID)
        pen_full_name(pen, browser, selected(browser, state));
}

const struct widget hot_tab = {
    .name = "Hot",
    .hints = "? help,[] cutoff,i lines and calls,Enter focus,/ search,s sort,q quit",
    .state_size = sizeof(struct hot_tab),
    .close = close_tab,
    .draw = draw,
    .act = act,
    .selected = selected,
    .select = select_function,
    .status = status};
