/* The profile's threads, processes and labels with their costs, to choose some or split by one. */
#include "base/sort.h"
#include "query/filter/name_list.h"
#include "query/samples/choose.h"
#include "query/samples/label_rows.h"
#include "ui/panes/panes.h"
#include "ui/state/history.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

/* A key has a line of its own, which stands for all its values, and those follow it. */
struct line {
    uint32_t key;
    const struct label_row *row; /* NULL on the key's own line */
    bool is_marked;
};

struct threads_pane {
    struct profile *profile; /* all the samples of the chosen time */
    metric_id metric;
    struct label_rows rows;
    struct interner keys;
    VEC(struct line) lines;
    struct list list;
    bool *changed_keys; /* by key: whether Space was pressed on one of its values */
};

static struct text key_of(const struct threads_pane *pane, const struct line *line)
{
    return pane->keys.texts.at[line->key];
}

/* The pattern with which a filter chooses among the values of a key; NULL if it does not. */
static const char *pattern_for_key(const struct filter *filter, struct text key)
{
    if (filter->kind == FILTER_THREAD)
        return text_equal(key, LABEL_THREAD) ? filter->argument : NULL;

    struct text pattern = text_of(filter->argument);
    const bool is_of_key =
        filter->kind == FILTER_LABEL && text_equal(text_take_until(&pattern, '='), key);
    return is_of_key ? pattern.at : NULL;
}

static struct profile *profile_of_chosen_time(struct ui_state *ui)
{
    filter_vec times = filters_by_time(&ui->analysis.recipe.filters, true);
    struct recipe recipe = ui->analysis.recipe;
    recipe.filters = times;

    struct profile *profile = NULL;
    struct analysis analysis;
    if (recipe.filters.count == ui->analysis.recipe.filters.count) {
        profile = profile_retain(ui->analysis.shown);
    } else if (state_analyse(ui, &recipe, &analysis)) {
        profile = profile_retain(analysis.shown);
        analysis_free(&analysis);
    }
    vec_free(&times);
    return profile;
}

/* Threads come first, and under each key the heaviest value. */
static void list_lines(struct threads_pane *pane)
{
    const size_t count = pane->rows.all.count;
    const struct label_row *rows = pane->rows.all.at;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){key_descending(MAX(rows[i].before, rows[i].after)), i};
    sort_keyed(order, count);

    interner_add(&pane->keys, LABEL_THREAD);
    for (size_t i = 0; i < count; i++)
        interner_add(&pane->keys, rows[i].label.key);
    for (size_t i = 0; i < count; i++)
        order[i].key = interner_find(&pane->keys, rows[order[i].id].label.key);
    sort_keyed(order, count);

    for (size_t i = 0; i < count; i++) {
        const uint32_t key = (uint32_t)order[i].key;
        if (i == 0 || order[i - 1].key != key)
            vec_push(&pane->lines, (struct line){.key = key});
        vec_push(&pane->lines, (struct line){.key = key, .row = &rows[order[i].id]});
    }
    free(order);
}

static void mark_matches(struct threads_pane *pane, uint32_t key, const char *source)
{
    struct error error = {0};
    struct pattern *pattern = pattern_compile(source, &error, NULL);
    for (size_t i = 0; pattern && i < pane->lines.count; i++) {
        struct line *line = &pane->lines.at[i];
        struct text found;
        if (line->row && line->key == key)
            line->is_marked = pattern_find(pattern, line->row->values.at[0], &found, &error) > 0;
    }
    pattern_free(pattern);
    error_clear(&error);
}

static void mark_chosen(const struct ui_state *ui, struct threads_pane *pane)
{
    const filter_vec *filters = &ui->analysis.recipe.filters;
    for (size_t i = 0; i < filters->count; i++) {
        for (uint32_t key = 0; key < pane->keys.texts.count; key++) {
            const char *source = pattern_for_key(&filters->at[i], pane->keys.texts.at[key]);
            if (source)
                mark_matches(pane, key, source);
        }
    }
}

static bool open_pane(struct ui_state *ui, void *state)
{
    struct threads_pane *pane = state;
    const struct document *document = &ui->session->document;
    if (!labels_table.is_in(document)) {
        if (threads_table.is_in(document))
            state_say(ui, "This log has no samples to choose from; 8 lists its threads");
        else
            state_say(ui, "There is nothing to choose from: %s", NO_LABELS_MESSAGE);
        return false;
    }

    pane->profile = profile_of_chosen_time(ui);
    if (!pane->profile)
        return false;

    pane->metric = ui->metric;
    pane->rows = label_rows_make(pane->profile, pane->metric, ui->analysis.recipe.compare);
    if (pane->rows.all.count == 0) {
        state_say(ui, "The %s on show has no threads or labels",
                  ui->analysis.recipe.shows_census ? "heap census" : "time");
        return false;
    }

    list_lines(pane);
    mark_chosen(ui, pane);
    pane->changed_keys = memory_zeroed(pane->keys.texts.count, sizeof(bool));
    pane->list = (struct list){.count = pane->lines.count, .cursor = 1};
    return true;
}

static void close_pane(void *state)
{
    struct threads_pane *pane = state;
    label_rows_free(&pane->rows);
    interner_free(&pane->keys);
    vec_free(&pane->lines);
    free(pane->changed_keys);
    profile_release(pane->profile);
}

static void draw_figures(const struct threads_pane *pane, int64_t before, int64_t after,
                         struct pen *pen)
{
    const struct profile *profile = pane->profile;
    const struct metric *metric = &profile->metrics.at[pane->metric];
    if (profile->compared) {
        pen_amount(pen, STYLE_PLAIN, metric, before, AMOUNT_CELLS);
        pen_string(pen, STYLE_QUIET, " ->");
        pen_amount(pen, STYLE_PLAIN, metric, after, AMOUNT_CELLS);
        return;
    }

    const int64_t whole = profile_magnitude(profile, pane->metric);
    pen_amount(pen, STYLE_PLAIN, metric, after, AMOUNT_CELLS);
    pen_share(pen, STYLE_PLAIN, after, whole, SHARE_CELLS);
    pen_repeat(pen, STYLE_PLAIN, " ", 1);
    pen_bar(pen, STYLE_BAR, ratio_of(after, whole), 10);
}

static void draw_key(const struct threads_pane *pane, struct text key, struct pen *pen)
{
    const struct profile *profile = pane->profile;
    const metric_id baseline =
        profile->compared ? profile_baseline(profile, pane->metric) : pane->metric;
    pen_string(pen, STYLE_PLAIN, "    ");
    draw_figures(pane, profile_total(profile, baseline), profile_total(profile, pane->metric), pen);

    pen_string(pen, STYLE_STRONG, "  Any ");
    pen_text(pen, STYLE_STRONG, key);
}

static void draw_value(const struct threads_pane *pane, const struct line *line, struct pen *pen)
{
    pen_string(pen, STYLE_KEY, line->is_marked ? " [x]" : " [ ]");
    draw_figures(pane, line->row->before, line->row->after, pen);

    pen_repeat(pen, STYLE_PLAIN, " ", 4);
    if (text_equal(line->row->label.key, LABEL_CAPABILITY))
        pen_string(pen, STYLE_PLAIN, "capability ");
    pen_text(pen, STYLE_PLAIN, line->row->label.value);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct threads_pane *pane = state;
    const bool is_part = ui->analysis.selection.by_time;
    pane_heading(
        &area, is_part ? TEXT("Threads and labels in the chosen time") : TEXT("Threads and labels"),
        focused);

    list_fit(&pane->list, pane->lines.count, area.height);
    for (size_t i = pane->list.top; i < list_end(&pane->list); i++) {
        const struct line *line = &pane->lines.at[i];
        struct pen pen = list_begin_row(&pane->list, area, i, focused);
        if (line->row)
            draw_value(pane, line, &pen);
        else
            draw_key(pane, key_of(pane, line), &pen);
        pen_end_row(&pen);
    }
}

/* Returns the place of the new filter, or SIZE_MAX if no value of the key is marked. */
static size_t add_filter_for_key(struct ui_state *ui, const struct threads_pane *pane, uint32_t key,
                                 struct recipe *recipe)
{
    struct buffer names = {0};
    for (size_t i = 0; i < pane->lines.count; i++) {
        const struct line *line = &pane->lines.at[i];
        for (size_t v = 0; line->is_marked && line->key == key && v < line->row->values.count; v++)
            name_list_add(&names, line->row->values.at[v]);
    }
    if (names.count == 0)
        return SIZE_MAX;

    const struct text name = pane->keys.texts.at[key];
    struct filter filter = {.kind = text_equal(name, LABEL_THREAD) ? FILTER_THREAD : FILTER_LABEL};
    struct buffer argument = {0};
    if (filter.kind == FILTER_LABEL) {
        buffer_add(&argument, name);
        buffer_add_byte(&argument, '=');
    }
    if (recipe->compare && label_key_has_ids(name))
        name_list_widen(&argument, buffer_text(&names));
    else
        buffer_add(&argument, buffer_text(&names));

    filter.argument = functions_keep(state_functions(ui), buffer_text(&argument));
    vec_free(&argument);
    vec_free(&names);
    return recipe_add_filter(recipe, filter);
}

static void remove_filters_of_key(filter_vec *filters, struct text key)
{
    size_t kept = 0;
    for (size_t i = 0; i < filters->count; i++)
        if (!pattern_for_key(&filters->at[i], key))
            filters->at[kept++] = filters->at[i];
    filters->count = kept;
}

/* A value stands for itself, and a key for any of its values. */
static void mark_only_cursor(struct threads_pane *pane)
{
    struct line *cursor = &pane->lines.at[pane->list.cursor];
    for (size_t i = 0; i < pane->lines.count; i++)
        if (pane->lines.at[i].key == cursor->key)
            pane->lines.at[i].is_marked = false;

    cursor->is_marked = cursor->row != NULL;
    pane->changed_keys[cursor->key] = true;
}

static void choose(struct ui_state *ui, struct threads_pane *pane)
{
    const bool has_new_marks = memchr(pane->changed_keys, true, pane->keys.texts.count) != NULL;
    if (!has_new_marks || !pane->lines.at[pane->list.cursor].row)
        mark_only_cursor(pane);

    /* The filters of the other keys stay as they were typed. */
    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    size_t newest = SIZE_MAX;
    for (uint32_t key = 0; key < pane->keys.texts.count; key++) {
        if (!pane->changed_keys[key])
            continue;
        remove_filters_of_key(&recipe.filters, pane->keys.texts.at[key]);
        newest = add_filter_for_key(ui, pane, key, &recipe);
    }

    if (!filters_equal(&recipe.filters, &ui->analysis.recipe.filters))
        history_change_filters(ui, &recipe.filters, newest);
    vec_free(&recipe.filters);
}

/* Zooms go too, as their paths begin at the top rows, and those change. */
static void toggle_split(struct ui_state *ui, struct text key)
{
    const filter_vec *current = &ui->analysis.recipe.filters;
    struct recipe recipe = ui->analysis.recipe;
    recipe.filters = (filter_vec){0};
    bool was_split = false;
    for (size_t i = 0; i < current->count; i++) {
        const struct filter *filter = &current->at[i];
        was_split |= filter->kind == FILTER_SPLIT && text_is(key, filter->argument);
        if (filter->kind != FILTER_SPLIT && filter->kind != FILTER_SUBTREE)
            vec_push(&recipe.filters, *filter);
    }

    const struct filter split = {.kind = FILTER_SPLIT,
                                 .argument = functions_keep(state_functions(ui), key)};
    if (!was_split)
        recipe_add_filter(&recipe, split);
    if (history_change_filters(ui, &recipe.filters, SIZE_MAX) && !was_split) {
        if (ui->tab->number != TAB_FLAME)
            state_show_tab(ui, TAB_TREE);
        outline_close_all(state_outline(ui, VIEW_TREE));
    }
    vec_free(&recipe.filters);
}

static bool act(struct ui_state *ui, void *state, enum action action)
{
    struct threads_pane *pane = state;
    struct line *line = &pane->lines.at[pane->list.cursor];
    switch (action) {
    case ACTION_MARK:
        line->is_marked = line->row && !line->is_marked;
        pane->changed_keys[line->key] |= line->row != NULL;
        return true;
    case ACTION_ENTER:
        choose(ui, pane);
        return true;
    case ACTION_SORT:
        toggle_split(ui, key_of(pane, line));
        return true;
    default:
        return list_act(&pane->list, action);
    }
}

const struct widget threads_pane = {.name = "Threads",
                                    .hints =
                                        "? help,Space mark one,Enter keep,s split by label,q close",
                                    .state_size = sizeof(struct threads_pane),
                                    .covers_all = true,
                                    .takes_focus = true,
                                    .closes_on_choice = true,
                                    .open = open_pane,
                                    .close = close_pane,
                                    .draw = draw,
                                    .act = act};
