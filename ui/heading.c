#include "ui/heading.h"

#include "base/arithmetic.h"
#include "query/compare/noise.h"
#include "ui/state/traits.h"
#include "ui/widgets/tab_line.h"
#include "units/amount.h"

enum {
    MOST_TOTALS = 3,        /* of more metrics than this, the title has only the one on show */
    SHORTEST_ARGUMENT = 16, /* filters take another line rather than be cut to less */
    LOW_SCREEN = 12 /* below this height the tabs' names are cut rather than a line be spent */
};

static void add_compared_total(struct buffer *out, const struct profile *whole, metric_id id)
{
    const struct metric *metric = &whole->metrics.at[id];
    const struct change change = noise_test_total(whole, id);

    amount_add(out, metric, change.before);
    buffer_add_string(out, " -> ");
    amount_add(out, metric, change.after);
    buffer_add_string(out, " (");
    change_add_ratio(out, change);
    buffer_add_string(out, change_is_noise(change) ? ", noise?)" : ")");
}

/* With several processors, the time that was spent is more than the time that went by. */
static void add_elapsed(struct buffer *out, const struct document *document)
{
    const struct fact *elapsed = document_fact(document, "elapsed_nanoseconds");
    const struct fact *processors = document_fact(document, "processors");
    if (!elapsed || !processors || processors->number <= 1)
        return;

    buffer_add_string(out, " (");
    amount_add(out, &plain_nanoseconds, elapsed->number);
    buffer_add_string(out, " elapsed)");
}

static void add_total(struct buffer *out, const struct ui_state *ui, metric_id id)
{
    const struct profile *whole = ui->analysis.whole;
    const struct metric *metric = &whole->metrics.at[id];
    buffer_add_string(out, "   ");
    if (whole->compared)
        add_compared_total(out, whole, id);
    else
        amount_add(out, metric, profile_total(whole, id));

    const bool unit_says_it = metric->nanoseconds && strcmp(metric->name, "time") == 0;
    if (!unit_says_it)
        buffer_printf(out, " %s", strcmp(metric->name, "alloc") == 0 ? "allocated" : metric->name);
    if (metric->nanoseconds && !whole->compared)
        add_elapsed(out, &ui->session->document);
}

/* In place of totals, for an eventlog that has no costs by function. */
static void add_run(struct buffer *out, const struct document *document)
{
    const struct runtime *runtime = document->runtime;
    if (!runtime)
        return;

    const int64_t elapsed = runtime->run.end - runtime->run.start;
    buffer_add_string(out, "   ");
    amount_add(out, &plain_nanoseconds, elapsed);
    if (runtime->has_collector)
        buffer_printf(out, ", %.0f%% in GC", 100 * ratio_of(runtime->collecting, elapsed));
}

static void add_totals(struct buffer *out, const struct ui_state *ui, size_t room)
{
    const struct profile *whole = ui->analysis.whole;
    if (!whole) {
        add_run(out, &ui->session->document);
        return;
    }

    const bool lists_all = profile_metric_count(whole) <= MOST_TOTALS && !whole->compared;
    for (metric_id id = 0; id < profile_metric_count(whole); id++) {
        const bool is_listed = lists_all && whole->metrics.at[id].kind != METRIC_COUNT;
        if (id != ui->metric && !is_listed)
            continue;

        /* Those after the metric on show are left out rather than cut short. */
        const size_t start = out->count;
        add_total(out, ui, id);
        if (id > ui->metric && out->count > room)
            out->count = start;
    }
}

static void draw_warning_count(size_t count, struct pen *pen)
{
    char *text = string_printf(" %zu warning%s (W) ", count, count == 1 ? "" : "s");
    struct pen end = pen_take_end(pen, (int)strlen(text));
    pen_string(&end, STYLE_NOTICE, text);
    free(text);
}

static void draw_following(const struct following *following, struct pen *pen)
{
    static const char *const words[] = {[FOLLOW_OFF] = "",
                                        [FOLLOW_ON] = " following ",
                                        [FOLLOW_PAUSED] = " paused (F) ",
                                        [FOLLOW_ENDED] = " ended "};
    struct pen end = pen_take_end(pen, (int)strlen(words[following->state]));
    pen_string(&end, STYLE_NOTICE, words[following->state]);
}

/* A timeline shows them in its lanes, but without one nothing would say that there are any. */
static void draw_labels_hint(const struct ui_state *ui, struct pen *pen)
{
    const struct text hint = TEXT("  labels (w) ");
    if (!has_samples(ui) || has_timeline(ui) || pen_room(pen) < (int)hint.length)
        return;
    if (ui->analysis.stages.at[0].profile->recorded->labels.all.count == 0)
        return;

    struct pen end = pen_take_end(pen, (int)hint.length);
    pen_text(&end, STYLE_QUIET, hint);
}

void heading_draw_title(const struct ui_state *ui, struct pen pen)
{
    const struct session *session = ui->session;
    if (ui->warnings.count)
        draw_warning_count(ui->warnings.count, &pen);
    draw_following(&ui->following, &pen);

    const struct text name = text_of(session_title(session));
    pen_take(&pen, 1);
    struct pen name_pen = pen_take(&pen, MIN(text_width(name, pen_room(&pen)), pen_room(&pen) / 3));
    pen_text(&name_pen, STYLE_STRONG, name);
    if (session->inputs.paths.count > 1)
        pen_printf(&pen, STYLE_STRONG, " +%zu", session->inputs.paths.count - 1);
    pen_printf(&pen, STYLE_QUIET, "   %s", session->document.title);

    struct buffer totals = {0};
    add_totals(&totals, ui, (size_t)pen_room(&pen));
    pen_text(&pen, STYLE_PLAIN, buffer_text(&totals));
    vec_free(&totals);
    draw_labels_hint(ui, &pen);
}

static bool compares_censuses(const struct analysis *analysis)
{
    return analysis->recipe.shows_census && analysis->censuses.base_census != NO_CENSUS;
}

static void add_census(struct buffer *out, const struct analysis *analysis, const struct heap *heap)
{
    const size_t count = heap->censuses.count;
    buffer_printf(out, ", census %zu/%zu", MIN(analysis->censuses.census + 1, count), count);
    if (compares_censuses(analysis))
        buffer_printf(out, " against %zu", analysis->censuses.base_census + 1);
}

/* Two parts of one run are not counted as runs. */
static void add_comparison(struct buffer *out, const struct ui_state *ui)
{
    const struct profile *shown = ui->analysis.shown;
    buffer_add_string(out, ", ");
    if (analysis_baseline(&ui->analysis, ui->session) || sides_have_spread(shown->sides))
        sides_add_runs(out, shown);
    else
        buffer_add_string(out, "compared");

    if (comparison_is_scaled(shown))
        buffer_add_string(out, ", scaled");
}

/* With the runtime left out and no zoom, "zoom root" would puzzle. */
static bool is_of_the_rest(const struct ui_state *ui)
{
    const filter_vec *filters = &ui->analysis.recipe.filters;
    return ui->share == SHARE_OF_ROOT && filters_have(filters, FILTER_NO_RUNTIME) &&
           !filters_have(filters, FILTER_SUBTREE) && !filters_have(filters, FILTER_FOCUS);
}

/* Such as "time, % of all", or in brief "time". */
static void add_mode(struct buffer *out, const struct ui_state *ui, bool in_brief)
{
    static const char *const shares[] = {[SHARE_OF_ALL] = "% of all",
                                         [SHARE_OF_ROOT] = "% of zoom root",
                                         [SHARE_OF_PARENT] = "% of parent",
                                         [SHARE_ABSOLUTE] = "absolute"};
    const struct recipe *recipe = &ui->analysis.recipe;
    if (!ui->analysis.shown || (ui->tab->ignores_filters && !recipe->shows_census))
        return;

    buffer_add_string(out, state_metric(ui)->name);
    if (recipe->shows_census)
        add_census(out, &ui->analysis, &ui->session->document.heap);
    if (ui->tab->ignores_filters || compares_censuses(&ui->analysis))
        return;

    /* A census, too, leaves no room to mention the usual share. */
    const bool mentions_share = !(in_brief || recipe->shows_census) || ui->share != SHARE_OF_ALL;
    if (ui->analysis.shown->compared)
        add_comparison(out, ui);
    else if (state_metric(ui)->kind == METRIC_COST && mentions_share)
        buffer_printf(out, ", %s", is_of_the_rest(ui) ? "% of the rest" : shares[ui->share]);
}

/* One label for each key: of the tabs that share one, that on show, or else the first. */
static struct tab_line label_tabs(const struct ui_state *ui)
{
    struct tab_line line = {0};
    for (size_t i = 0; i < ui->tabs.count; i++) {
        const struct tab *tab = &ui->tabs.at[i];
        if (i > 0 && tab[-1].number == tab->number)
            line.labels[line.count - 1].has_more = true;
        else
            line.labels[line.count++] = (struct tab_label){tab->number, text_of(tab->name), false};

        if (tab == ui->tab) {
            line.current = line.count - 1;
            line.labels[line.current].name = text_of(tab->name);
        }
    }
    return line;
}

static size_t room_beside(struct text mode, size_t width)
{
    return mode.length ? width - MIN(mode.length + 2, width / 2) : width;
}

static void draw_tabs(struct tab_line line, struct text mode, struct pen pen)
{
    tab_line_fit(&line, room_beside(mode, (size_t)pen_room(&pen)));
    struct buffer label = {0};
    for (size_t i = 0; i < line.count; i++) {
        label.count = 0;
        tab_line_add_label(&label, &line, i);
        pen_text(&pen, i == line.current ? STYLE_TAB : STYLE_QUIET, buffer_text(&label));
    }

    pen_take(&pen, 1);
    pen_right(&pen, STYLE_PLAIN, mode, pen_room(&pen) - 1);
    vec_free(&label);
}

/* Of several zooms in a row, the last says where one is. */
static bool is_superseded(const filter_vec *filters, size_t index)
{
    return index + 1 < filters->count && filters->at[index].kind == FILTER_SUBTREE &&
           filters->at[index + 1].kind == FILTER_SUBTREE;
}

static int argument_width(const struct filter *filter, int longest)
{
    struct buffer argument = {0};
    filter_add_readable(&argument, filter);
    const int width = MIN(text_width(buffer_text(&argument), longest), longest);
    vec_free(&argument);
    return width;
}

static int filter_width(const struct filter *filter, int longest)
{
    return (int)(strlen(" | ") + strlen(filter_label(filter->kind))) +
           argument_width(filter, longest);
}

static int filters_width(const filter_vec *filters, int longest)
{
    int width = 0;
    for (size_t i = 0; i < filters->count; i++)
        if (!is_superseded(filters, i))
            width += filter_width(&filters->at[i], longest);
    return width;
}

/* For a tab that follows only the time. The heap's follows that of a baseline too. */
static bool follows_every_filter(const struct tab *tab, const filter_vec *filters)
{
    if (!tab->shows_census)
        return filters_choose_only_time(filters);

    for (size_t i = 0; i < filters->count; i++)
        if (!filter_chooses_time(filters->at[i].kind))
            return false;
    return true;
}

static void draw_filter_note(const struct ui_state *ui, struct pen *pen)
{
    if (ui->tab->follows_time && follows_every_filter(ui->tab, &ui->analysis.recipe.filters))
        return;
    if (ui->tab->follows_time && ui->analysis.selection.by_time) {
        pen_string(pen, STYLE_QUIET, " (here only the time)");
        return;
    }
    if (ui->tab->ignores_filters) {
        pen_string(pen, STYLE_QUIET, " (in views 1 to 4)");
        return;
    }

    const struct profile *shown = ui->analysis.shown;
    const int64_t unowned = shown ? profile_unowned(shown, ui->metric) : 0;
    if (unowned == 0)
        return;
    struct buffer amount = {0};
    amount_add(&amount, state_metric(ui), unowned);
    pen_printf(pen, STYLE_QUIET, " (%s is in no row)", buffer_string(&amount));
    vec_free(&amount);
}

/* They start on `pen`, and take further lines from `screen`. */
static void draw_filters(const struct ui_state *ui, struct pen pen, struct area *screen)
{
    const filter_vec *filters = &ui->analysis.recipe.filters;
    if (filters->count == 0)
        return;

    const int width = pen_room(&pen) ? pen_room(&pen) : screen->width;
    int longest = width;
    while (longest > SHORTEST_ARGUMENT && filters_width(filters, longest) > width)
        longest--;

    for (size_t i = 0; i < filters->count; i++) {
        const struct filter *filter = &filters->at[i];
        if (is_superseded(filters, i))
            continue;
        if (pen_room(&pen) < filter_width(filter, longest) && screen->height > 3)
            pen = pen_on(area_take_top(screen, 1), 0);

        pen_string(&pen, STYLE_QUIET, pen.x ? " | " : " ");
        pen_string(&pen, STYLE_NOTICE, filter_label(filter->kind));
        struct pen field = pen_take(&pen, argument_width(filter, longest));
        struct buffer argument = {0};
        filter_add_readable(&argument, filter);
        pen_ending(&field, STYLE_PLAIN, buffer_text(&argument));
        vec_free(&argument);
    }
    draw_filter_note(ui, &pen);
}

/* The mode gives way before the tabs' names are cut: first it is put in brief, and then it goes
 * down to the line of the filters. The heap's chart keeps that line, as its status says the same.
 */
void heading_draw_tabs_and_filters(const struct ui_state *ui, struct area *screen)
{
    const size_t width = (size_t)screen->width;
    const struct tab_line line = label_tabs(ui);
    struct buffer mode = {0};
    add_mode(&mode, ui, false);
    if (!tab_line_fits(&line, room_beside(buffer_text(&mode), width))) {
        mode.count = 0;
        add_mode(&mode, ui, true);
    }

    struct tab_line tight = line;
    tight.is_tight = true;
    const bool is_crowded = !tab_line_fits(&tight, room_beside(buffer_text(&mode), width));
    if (is_crowded && ui->tab->shows_census)
        mode.count = 0;

    const bool goes_down = is_crowded && mode.count && screen->height >= LOW_SCREEN;
    const struct area tabs = area_take_top(screen, screen->height > 4 ? 1 : 0);
    draw_tabs(line, goes_down ? TEXT("") : buffer_text(&mode), pen_on(tabs, 0));

    struct pen below = {0};
    if (goes_down) {
        below = pen_on(area_take_top(screen, 1), 0);
        struct pen end = pen_take_end(&below, (int)mode.count + 2);
        pen_right(&end, STYLE_PLAIN, buffer_text(&mode), pen_room(&end) - 1);
    }
    draw_filters(ui, below, screen);
    vec_free(&mode);
}
