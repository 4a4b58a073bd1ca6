/* The frame round the tabs and panes: the heading lines, the layout, and the bottom lines. */
#include "ui/browser.h"
#include "ui/widgets/page.h"
#include "ui/widgets/tab_line.h"
#include "units/amount.h"

/* From this width on a pane stands beside the tab, and not below it. */
enum { WIDE_SCREEN = 150, MOST_MESSAGE_LINES = 4 };

static void add_total(struct buffer *out, const struct profile *whole, metric_id id, bool with_name)
{
    const struct metric *metric = &whole->metrics.at[id];
    buffer_add_string(out, "   ");
    if (whole->compared) {
        const struct change change =
            change_of(profile_total(whole, profile_baseline(whole, id)), profile_total(whole, id));
        amount_add(out, metric, change.before);
        buffer_add_string(out, " -> ");
        amount_add(out, metric, change.after);
        buffer_add_string(out, " (");
        change_add_ratio(out, (struct change){change.before, change.after, true});
        buffer_add_string(out, change_is_noise(whole, id, change) ? ", noise?)" : ")");
    } else {
        amount_add(out, metric, profile_total(whole, id));
    }
    if (with_name || !metric->nanoseconds)
        buffer_printf(out, " %s", strcmp(metric->name, "alloc") == 0 ? "allocated" : metric->name);
}

static void add_totals(struct buffer *out, const struct browser *browser, int room)
{
    const struct profile *whole = browser->analysis.whole;
    const struct fact *elapsed = document_fact(&browser->session->document, "elapsed_nanoseconds");
    const struct fact *processors = document_fact(&browser->session->document, "processors");
    for (metric_id id = 0; whole && id < profile_metric_count(whole); id++) {
        const struct metric *metric = &whole->metrics.at[id];
        const bool is_brief = profile_metric_count(whole) <= 3 && !whole->compared;
        const size_t before = out->count;
        if (id != browser->metric && (!is_brief || metric->kind == METRIC_COUNT))
            continue;
        add_total(out, whole, id, strcmp(metric->name, "time") != 0);
        if (metric->nanoseconds && elapsed && processors && processors->number > 1 &&
            !whole->compared) {
            buffer_add_string(out, " (");
            amount_add(out, &plain_nanoseconds, elapsed->number);
            buffer_add_string(out, " elapsed)");
        }
        out->count = id > browser->metric && out->count > (size_t)room ? before : out->count;
    }
}

static void draw_title(const struct browser *browser, struct pen pen)
{
    const struct session *session = browser->session;
    struct buffer text = {0};
    if (browser->warnings.count) {
        buffer_printf(&text, " %zu warning%s (W) ", browser->warnings.count,
                      browser->warnings.count == 1 ? "" : "s");
        struct pen end = pen_take_end(&pen, (int)text.count);
        pen_text(&end, STYLE_NOTICE, buffer_text(&text));
        text.count = 0;
    }
    const struct text name = text_of(session_title(session));
    pen_take(&pen, 1);
    struct pen name_pen = pen_take(&pen, MIN(text_width(name, pen_room(&pen)), pen_room(&pen) / 3));
    pen_text(&name_pen, STYLE_STRONG, name);
    if (session->inputs.paths.count > 1)
        pen_printf(&pen, STYLE_STRONG, " +%zu", session->inputs.paths.count - 1);
    pen_printf(&pen, STYLE_QUIET, "   %s", session->document.title);
    add_totals(&text, browser, pen_room(&pen));
    pen_text(&pen, STYLE_PLAIN, buffer_text(&text));
    vec_free(&text);
}

static void add_mode(struct buffer *out, const struct browser *browser)
{
    static const char *const modes[] = {"% of all", "% of zoom root", "% of parent", "absolute"};
    const struct recipe *recipe = &browser->analysis.recipe;
    const struct heap *heap = &browser->session->document.heap;
    if (!browser->analysis.shown || (browser->tab->ignores_filters && !recipe->live))
        return;
    buffer_add_string(out, browser_metric(browser)->name);
    if (recipe->live)
        buffer_printf(out, ", census %zu/%zu",
                      MIN(recipe_census(recipe, heap) + 1, heap->censuses.count),
                      heap->censuses.count);
    if (recipe->live && recipe->base_census != NO_CENSUS)
        buffer_printf(out, " against %zu", recipe->base_census + 1);
    else if (browser->analysis.shown->compared)
        buffer_add_string(out, browser->tab->ignores_filters ? "" : ", compared");
    else if (!browser->tab->ignores_filters && browser_metric(browser)->kind == METRIC_COST &&
             (!recipe->live || browser->share))
        buffer_printf(out, ", %s", modes[browser->share]);
}

/* One label for each key: of the tabs that share one, that on show, or else the first. */
static struct tab_line label_tabs(const struct browser *browser)
{
    struct tab_line line = {0};
    for (size_t i = 0; i < browser->tabs.count; i++) {
        const struct tab *tab = &browser->tabs.at[i];
        if (i > 0 && tab[-1].number == tab->number)
            line.labels[line.count - 1].has_more = true;
        else
            line.labels[line.count++] = (struct tab_label){tab->number, text_of(tab->name), false};

        if (tab == browser->tab) {
            line.current = line.count - 1;
            line.labels[line.current].name = text_of(tab->name);
        }
    }
    return line;
}

static void draw_tabs(const struct browser *browser, struct pen pen)
{
    struct buffer mode = {0};
    add_mode(&mode, browser);
    const size_t width = (size_t)pen_room(&pen);
    const size_t for_mode = mode.count ? MIN(mode.count + 2, width / 2) : 0;

    struct tab_line line = label_tabs(browser);
    tab_line_fit(&line, width - for_mode);
    struct buffer label = {0};
    for (size_t i = 0; i < line.count; i++) {
        label.count = 0;
        tab_line_add_label(&label, &line, i);
        pen_text(&pen, i == line.current ? STYLE_TAB : STYLE_QUIET, buffer_text(&label));
    }

    pen_take(&pen, 1);
    pen_right(&pen, STYLE_PLAIN, buffer_text(&mode), pen_room(&pen) - 1);
    vec_free(&label);
    vec_free(&mode);
}

/* Of several zooms in a row, the last says where one is. */
static bool is_superseded(const filter_vec *filters, size_t index)
{
    return index + 1 < filters->count && filters->at[index].kind == FILTER_SUBTREE &&
           filters->at[index + 1].kind == FILTER_SUBTREE;
}

static int filters_width(const filter_vec *filters, int longest)
{
    int width = 0;
    for (size_t i = 0; i < filters->count; i++)
        if (!is_superseded(filters, i))
            width += 3 + (int)strlen(filter_label(filters->at[i].kind)) +
                     MIN(text_width(text_of(filters->at[i].argument), longest), longest);
    return width;
}

static void draw_filter_note(const struct browser *browser, struct pen *pen)
{
    const int64_t unowned = profile_unowned(browser->analysis.shown, browser->metric);
    struct buffer amount = {0};
    amount_add(&amount, browser_metric(browser), unowned);
    if (browser->tab->ignores_filters)
        pen_string(pen, STYLE_QUIET, " (in views 1 to 4)");
    else if (unowned)
        pen_printf(pen, STYLE_QUIET, " (%s is in no row)", buffer_string(&amount));
    vec_free(&amount);
}

/* The arguments are shortened until all fit on one line; past a point they take more lines. */
static void draw_filters(const struct browser *browser, struct area *screen)
{
    const filter_vec *filters = &browser->analysis.recipe.filters;
    int longest = screen->width;
    while (longest > 16 && filters_width(filters, longest) > screen->width)
        longest--;
    struct pen pen = {0};
    for (size_t i = 0; i < filters->count; i++) {
        const struct text argument = text_of(filters->at[i].argument);
        const char *label = filter_label(filters->at[i].kind);
        const int width = MIN(text_width(argument, longest), longest);
        if (is_superseded(filters, i))
            continue;
        if (pen_room(&pen) < 3 + (int)strlen(label) + width && screen->height > 3)
            pen = pen_on(area_take_top(screen, 1), 0);
        pen_string(&pen, STYLE_QUIET, pen.x ? " | " : " ");
        pen_string(&pen, STYLE_NOTICE, label);
        struct pen field = pen_take(&pen, width);
        pen_ending(&field, STYLE_PLAIN, argument);
    }
    if (filters->count)
        draw_filter_note(browser, &pen);
}

static void draw_hints(struct pen *pen, const char *hints)
{
    for (struct text rest = text_of(hints); rest.length;) {
        struct text meaning = text_take_until(&rest, ',');
        if ((int)meaning.length + 1 > pen_room(pen))
            break;
        pen_take(pen, 1);
        pen_text(pen, STYLE_KEY, text_take_word(&meaning));
        pen_text(pen, STYLE_QUIET, meaning);
        pen_take(pen, 1);
    }
}

static void draw_bottom_line(struct browser *browser, struct pen pen)
{
    if (browser->search.pattern && !browser->pane_focused) {
        struct buffer found = {0};
        search_describe(browser, &found);
        pen_string(&pen, STYLE_KEY, " /");
        struct pen source =
            pen_take(&pen, MIN(text_width(text_of(browser->search.source), 24), 24));
        pen_string(&source, STYLE_STRONG, browser->search.source);
        pen_printf(&pen, STYLE_PLAIN, "  %s ", buffer_string(&found));
        draw_hints(&pen, "n next,N previous,Esc clear");
        vec_free(&found);
    } else if (browser->pane.widget && !browser->pane_focused) {
        draw_hints(&pen, "? help,Tab to the pane,q close it,c callers,v source,i details,o edit");
    } else {
        draw_hints(&pen, browser->pane.widget ? browser->pane.widget->hints : browser->tab->hints);
    }
}

static void draw_message(const struct browser *browser, struct area *screen)
{
    struct text lines[MOST_MESSAGE_LINES], rest = buffer_text(&browser->message);
    int count = 0;
    for (; rest.length && count < MOST_MESSAGE_LINES; count++)
        lines[count] =
            count + 1 < MOST_MESSAGE_LINES ? text_take_wrapped(&rest, screen->width - 2) : rest;
    const struct area area = area_take_bottom(screen, count);
    for (int line = 0; line < count; line++) {
        struct pen pen = pen_on(area, line);
        pen_take(&pen, 1);
        pen_text(&pen, browser->message_is_error ? STYLE_ERROR : STYLE_NOTICE, lines[line]);
    }
}

static struct area split_for_pane(const struct browser *browser, struct area *body)
{
    if (body->width < WIDE_SCREEN)
        return area_take_bottom(body, browser->pane.widget->takes_focus ? body->height * 2 / 3
                                                                        : body->height * 11 / 20);
    struct area pane = *body;
    body->width = body->width * 11 / 20;
    pane.left += body->width + 1;
    pane.width -= body->width + 1;
    for (int line = 0; line < pane.height; line++)
        pen_string(&(struct pen){pane.top + line, pane.left - 1, pane.left, STYLE_PLAIN},
                   STYLE_QUIET, glyphs()->border);
    return pane;
}

static void draw_body(struct browser *browser, struct area body)
{
    const struct tab *tab = browser->tab;
    const struct slot *pane = &browser->pane;
    if (browser_pane_covers_all(browser)) {
        pane->widget->draw(browser, pane->state, body, true);
        return;
    }
    draw_tabs(browser, pen_on(area_take_top(&body, body.height > 4), 0));
    draw_filters(browser, &body);
    struct pen status = pen_on(area_take_bottom(&body, body.height > 6), 0);
    const struct area pane_area = pane->widget ? split_for_pane(browser, &body) : (struct area){0};
    tab->widget->draw(browser, tab->state, body, !browser->pane_focused);
    if (tab->widget->status)
        tab->widget->status(browser, tab->state, &status);
    if (pane->widget)
        pane->widget->draw(browser, pane->state, pane_area, browser->pane_focused);
}

struct pen browser_compose(struct browser *browser)
{
    struct area screen = screen_begin();
    struct pen caret = {0};
    const bool prompting = browser->prompt.class != NULL;
    draw_title(browser, pen_on(area_take_top(&screen, screen.height > 2), 0));
    if (prompting)
        caret = prompt_draw(&browser->prompt, pen_on(area_take_bottom(&screen, 1), 0));
    if (browser->message.count)
        draw_message(browser, &screen);
    else if (!prompting)
        draw_bottom_line(browser, pen_on(area_take_bottom(&screen, screen.height > 3), 0));
    draw_body(browser, screen);
    return caret;
}

void browser_draw(struct browser *browser)
{
    const struct pen caret = browser_compose(browser);
    screen_show(browser->prompt.class ? &caret : NULL);
}
