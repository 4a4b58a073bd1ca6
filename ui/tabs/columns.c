#include "ui/tabs/columns.h"

#include "base/arithmetic.h"
#include "query/compare/noise.h"
#include "query/rows/companions.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"
#include "units/amount.h"

#include <ctype.h>
#include <stdio.h>

enum { ROOMY = 100, WIDE = 110, VERY_WIDE = 140, CALLS_CELLS = 12, FEWEST_NAME_CELLS = 20 };

struct chooser {
    struct columns *columns;
    const struct ui_state *ui;
    const struct rows *rows;
    int width;
};

static const struct metric *metric_of(const struct rows *rows, metric_id metric)
{
    return &rows->profile->metrics.at[metric];
}

/* A column that does not fit is left out, unless it is the first. */
static void add(const struct chooser *chooser, struct column column, const char *title)
{
    struct columns *columns = chooser->columns;
    const enum accuracy accuracy = rows_accuracy(chooser->rows, column.key.metric);
    const bool estimated = *title && field_is_estimated(column.key.field, accuracy);
    snprintf(column.title, sizeof column.title, "%s%.*s", estimated ? "~" : "",
             (int)text_head(text_of(title), 13).length, title);
    column.title[estimated] = (char)toupper((unsigned char)column.title[estimated]);
    column.width =
        MAX(column.width, text_width(text_of(column.title), 20) + 1 + (column.kind == CELL_CHANGE));
    if (columns->count == LENGTH(columns->at) || (column.width > columns->room && columns->count))
        return;
    columns->room -= column.width;
    columns->at[columns->count++] = column;
}

static void add_figure(const struct chooser *chooser, metric_id metric, enum field field,
                       const char *title)
{
    struct column column = {
        .key = {.field = field, .metric = metric}, .kind = CELL_SHARE, .width = SHARE_CELLS};
    if (metric_of(chooser->rows, metric)->kind == METRIC_COUNT) {
        const bool has_recursion =
            chooser->rows->profile->graph && chooser->rows->view == VIEW_FLAT;
        column.kind = has_recursion ? CELL_CALLS : CELL_AMOUNT;
        column.width = has_recursion ? CALLS_CELLS : COUNT_CELLS;
    } else if (chooser->ui->share == SHARE_ABSOLUTE) {
        column.kind = CELL_AMOUNT;
        column.width = AMOUNT_CELLS;
    }
    add(chooser, column, title);
}

static enum field leading_field(const struct chooser *chooser)
{
    return chooser->rows->view == VIEW_FLAT ? FIELD_SELF : FIELD_TOTAL;
}

static enum field second_field(const struct chooser *chooser)
{
    return chooser->rows->view == VIEW_FLAT ? FIELD_TOTAL : FIELD_SELF;
}

static const char *field_name(enum field field)
{
    return field == FIELD_SELF ? "self" : "total";
}

static void add_leading_figure(const struct chooser *chooser)
{
    const struct metric *metric = metric_of(chooser->rows, chooser->ui->metric);
    const char *title = chooser->rows->view == VIEW_TREE ? "Total" : "Self";
    add_figure(chooser, chooser->ui->metric, leading_field(chooser),
               metric->kind == METRIC_COUNT ? metric->name : title);
}

static void add_amount(const struct chooser *chooser)
{
    const struct order key = chooser->columns->at[0].key;
    if (chooser->columns->at[0].kind == CELL_SHARE)
        add(chooser, (struct column){key, CELL_AMOUNT, .width = AMOUNT_CELLS, .repeats = true}, "");
}

static void add_bar(const struct chooser *chooser)
{
    const struct order key = chooser->columns->at[0].key;
    const int width = chooser->width >= ROOMY ? 11 : 6;
    add(chooser, (struct column){key, CELL_BAR, .width = width, .repeats = true}, "");
}

/* A count and an inverted row have only one figure. */
static void add_second_figure(const struct chooser *chooser, metric_id metric)
{
    const enum field field = second_field(chooser);
    if (metric_of(chooser->rows, metric)->kind == METRIC_COST &&
        chooser->rows->view != VIEW_INVERTED)
        add_figure(chooser, metric, field, field_name(field));
}

/* False if there was no room. */
static bool add_metric(const struct chooser *chooser, metric_id metric)
{
    const size_t before = chooser->columns->count;
    add_figure(chooser, metric, leading_field(chooser), metric_of(chooser->rows, metric)->name);
    return chooser->columns->count > before;
}

static void choose_plain(const struct chooser *chooser)
{
    const struct profile *profile = chooser->rows->profile;
    const metric_id shown = chooser->ui->metric;
    id_vec costs = {0};
    companion_costs(chooser->ui->analysis.whole, shown, &costs);

    add_leading_figure(chooser);
    if (chooser->width >= WIDE || costs.count == 0 ||
        metric_is_bytes(metric_of(chooser->rows, shown)))
        add_amount(chooser);
    add_bar(chooser);
    add_second_figure(chooser, shown);

    /* However many costs there are, the calls get their room. */
    const metric_id calls = metrics_find_count(&profile->metrics);
    const int kept = costs.count > 1 && calls != NO_ID && calls != shown ? CALLS_CELLS : 0;
    chooser->columns->room -= kept;
    for (size_t i = 0; i < costs.count; i++)
        if (add_metric(chooser, costs.at[i]) && chooser->width >= VERY_WIDE && costs.count <= 2)
            add_second_figure(chooser, costs.at[i]);
    chooser->columns->room += kept;
    vec_free(&costs);

    for (metric_id id = 0; id < profile->metrics.count; id++)
        if (id != shown && metric_of(chooser->rows, id)->kind == METRIC_COUNT)
            add_metric(chooser, id);
}

/* What this view or this profile does not have is passed over. */
static void choose_listed(const struct chooser *chooser, struct text list)
{
    add_leading_figure(chooser);
    while (list.length) {
        const struct text name = text_trim(text_take_until(&list, ','));
        const metric_id metric = metrics_find(&chooser->rows->profile->metrics, name);
        if (text_is(name, "amount"))
            add_amount(chooser);
        else if (text_is(name, "bar"))
            add_bar(chooser);
        else if (text_is(name, "self") || text_is(name, "total"))
            add_second_figure(chooser, chooser->ui->metric);
        else if (metric != NO_ID && metric != chooser->ui->metric)
            add_metric(chooser, metric);
    }
}

static bool is_chosen(const struct chooser *chooser, metric_id metric)
{
    if (!chooser->ui->columns)
        return true;

    for (struct text list = text_of(chooser->ui->columns); list.length;)
        if (text_is(text_trim(text_take_until(&list, ',')), metric_of(chooser->rows, metric)->name))
            return true;
    return false;
}

static void choose_compared(const struct chooser *chooser)
{
    const enum view view = chooser->rows->view;
    const enum field field = view == VIEW_FLAT ? FIELD_SELF : FIELD_TOTAL;
    const metric_id id = chooser->ui->metric;
    const struct order change = {field, SIDE_CHANGE, id, false};
    add(chooser, (struct column){change, CELL_CHANGE, .width = AMOUNT_CELLS + 1}, "Change");
    if (sides_have_spread(chooser->rows->profile->sides))
        add(chooser, (struct column){change, CELL_MARGIN, .width = MARGIN_CELLS, .repeats = true},
            "Noise");
    add(chooser,
        (struct column){{field, SIDE_RATIO, id, false}, CELL_RATIO, .width = RATIO_CELLS - 1},
        "Ratio");
    add(chooser,
        (struct column){{field, SIDE_BEFORE, id, false}, CELL_AMOUNT, .width = AMOUNT_CELLS},
        "Before");
    add(chooser,
        (struct column){{field, SIDE_AFTER, id, false}, CELL_AMOUNT, .width = AMOUNT_CELLS},
        "After");
    if (view != VIEW_INVERTED && metric_of(chooser->rows, id)->kind == METRIC_COST)
        add(chooser,
            (struct column){{view == VIEW_FLAT ? FIELD_TOTAL : FIELD_SELF, SIDE_CHANGE, id, false},
                            CELL_CHANGE,
                            .width = AMOUNT_CELLS + 1},
            view == VIEW_FLAT ? "Total" : "Self");
    for (metric_id other = 0; other < profile_metric_count(chooser->rows->profile); other++)
        if (other != id && is_chosen(chooser, other))
            add(chooser,
                (struct column){
                    {field, SIDE_CHANGE, other, false}, CELL_CHANGE, .width = AMOUNT_CELLS + 1},
                metric_of(chooser->rows, other)->name);
}

void columns_choose(struct columns *columns, struct ui_state *ui, const struct outline *outline,
                    int width)
{
    const struct profile *shown = outline->rows->profile;
    const struct chooser chooser = {columns, ui, outline->rows, width};
    columns->count = 0;
    columns->room = width - MAX(width * 2 / 5, MIN(width * 2 / 3, 34));
    if (ui->columns && !shown->compared)
        columns->room = MAX(columns->room, width - FEWEST_NAME_CELLS);
    if (shown->compared)
        choose_compared(&chooser);
    else if (ui->columns)
        choose_listed(&chooser, text_of(ui->columns));
    else
        choose_plain(&chooser);
    for (size_t i = 0; i < columns->count; i++) {
        const metric_id metric = columns->at[i].key.metric;
        columns->whole[metric] = profile_magnitude(ui->analysis.whole, metric);
        columns->root[metric] = profile_magnitude(shown, metric);
    }
}

static const char *column_name(const struct column *column, const struct ui_state *ui)
{
    if (column->kind == CELL_BAR)
        return "bar";
    if (column->repeats)
        return "amount";
    if (column->key.metric == ui->metric)
        return field_name(column->key.field);
    return ui->analysis.shown->metrics.at[column->key.metric].name;
}

void columns_add_list(struct buffer *out, struct ui_state *ui, const struct outline *outline,
                      int width)
{
    if (ui->columns) {
        buffer_printf(out, "%s%s", ui->columns, text_ends(text_of(ui->columns), ",") ? "" : ",");
        return;
    }

    struct columns columns;
    columns_choose(&columns, ui, outline, width);
    for (size_t i = 1; i < columns.count; i++) {
        const struct column *column = &columns.at[i];
        /* No word chooses a comparison's own figures, or the second figure of another metric. */
        const bool is_own = column->key.metric == ui->metric;
        if (is_own ? !outline->rows->profile->compared
                   : column->key.field == columns.at[0].key.field)
            buffer_printf(out, "%s,", column_name(column, ui));
    }
}

const struct column_word column_words[COLUMN_WORD_COUNT] = {
    {"amount", "the first column's figure in its own unit"},
    {"bar", "the same as a bar"},
    {"self", "the self cost, beside the tree's total"},
    {"total", "the total, beside the flat view's self cost"},
    {"default", "proftui's own choice"},
};

static bool is_column(struct text name, const struct metrics *metrics)
{
    for (size_t i = 0; i < COLUMN_WORD_COUNT; i++)
        if (text_is(name, column_words[i].word))
            return true;
    return name.length == 0 || metrics_find(metrics, name) != NO_ID;
}

bool columns_set(struct ui_state *ui, const char *list, struct error *error)
{
    const struct metrics metrics = document_metrics(&ui->session->document);
    bool is_default = false;
    for (struct text rest = text_of(list); rest.length;) {
        const struct text name = text_trim(text_take_until(&rest, ','));
        if (!is_column(name, &metrics))
            return fail(error, "There is no column '%.*s'; | lists those that there are",
                        TEXT_ARG(name));
        is_default |= text_is(name, "default");
    }

    ui->columns = is_default ? NULL : functions_keep(state_functions(ui), text_of(list));
    ui->generation++;
    return true;
}

static bool is_sorted_by(const struct column *column, const struct order *order)
{
    return !column->repeats && column->key.field == order->field &&
           column->key.side == order->side && column->key.metric == order->metric;
}

void columns_draw_headings(const struct columns *columns, const struct order *order,
                           struct pen *pen)
{
    for (const struct column *column = columns->at; column < columns->at + columns->count;
         column++) {
        const int after = column->kind == CELL_CHANGE;
        pen_heading(pen, column->title, column->width - after,
                    is_sorted_by(column, order) ? 1 - 2 * order->reversed : 0);
        pen_repeat(pen, STYLE_HEADING, " ", after);
    }
}

struct order columns_next_order(const struct columns *columns, const struct order *order)
{
    struct order next = columns->at[0].key;
    size_t index = 0;
    while (index < columns->count && !is_sorted_by(&columns->at[index], order))
        index++;
    if (index == columns->count) {
        next.field = order->field == FIELD_NAME ? FIELD_MODULE : next.field;
        return next;
    }
    while (++index < columns->count)
        if (!columns->at[index].repeats)
            return columns->at[index].key;
    next.field = FIELD_NAME;
    return next;
}

struct change step_change(struct outline *outline, const struct step *step, metric_id metric,
                          enum field field)
{
    const struct profile *profile = outline->rows->profile;
    if (step->row != ROW_REST)
        return chain_change(outline->rows, outline_chain(outline, step), metric, field);
    const struct cost after = outline_rest_cost(outline, step, metric);
    const struct cost before =
        profile->compared ? outline_rest_cost(outline, step, profile_baseline(profile, metric))
                          : (struct cost){0};
    return change_between(before, after, field);
}

struct change step_tested_change(struct outline *outline, const struct step *step, metric_id metric,
                                 enum field field)
{
    if (step->row != ROW_REST)
        return chain_tested_change(outline->rows, outline_chain(outline, step), metric, field);

    const struct branch *branch = &outline->branches.at[step->branch];
    struct change change = step_change(outline, step, metric, field);
    change.on_both_sides = true;
    change.margin =
        noise_margin_of_rows(outline->rows, branch->rows.at + branch->listed,
                             branch->rows.count - branch->listed, metric, field, change);
    return change;
}

static int64_t denominator(const struct columns *columns, const struct ui_state *ui,
                           struct outline *outline, const position *at, metric_id metric)
{
    const row_id parent = outline->branches.at[vec_last(at)->branch].parent;
    if (ui->share == SHARE_OF_PARENT && parent != ROW_ROOT)
        return rows_cost(outline->rows, parent, metric).weight;
    return ui->share == SHARE_OF_ALL ? columns->whole[metric] : columns->root[metric];
}

/* As gprof has it: the calls from elsewhere, plus those that were recursive. */
static void draw_calls(const struct column *column, const struct graph *graph, function_id function,
                       int64_t calls, struct pen *pen)
{
    const int64_t recursive = graph->vertices[map_get(&graph->vertex_of, function)].recursive_calls;
    struct buffer text = {0};
    amount_add(&text, &plain_count,
               graph->calls_include_recursion ? saturating_add(calls, -recursive) : calls);
    if (recursive) {
        buffer_add_byte(&text, '+');
        amount_add(&text, &plain_count, recursive);
    }
    pen_right(pen, calls || recursive ? STYLE_PLAIN : STYLE_QUIET, buffer_text(&text),
              column->width);
    vec_free(&text);
}

static enum style heat_of(const struct column *column, const struct outline *outline,
                          const struct step *step, double share)
{
    const bool is_self = column->key.field == FIELD_SELF || outline->rows->view == VIEW_INVERTED;
    if (step->row == ROW_REST)
        return STYLE_QUIET;
    if (!is_self || outline->rows->profile->compared ||
        metric_of(outline->rows, column->key.metric)->kind == METRIC_COUNT)
        return STYLE_PLAIN;

    if (share >= 0.1)
        return STYLE_HOT;
    return share >= 0.02 ? STYLE_WARM : STYLE_PLAIN;
}

static void draw_cell(const struct columns *columns, const struct column *column,
                      const struct ui_state *ui, struct outline *outline, const position *at,
                      struct pen *pen)
{
    const struct step *step = vec_last(at);
    const struct profile *profile = outline->rows->profile;
    const metric_id id = column->key.metric;
    const struct metric *metric = &profile->metrics.at[id];
    const struct change change = column->key.side >= SIDE_CHANGE
                                     ? step_tested_change(outline, step, id, column->key.field)
                                     : step_change(outline, step, id, column->key.field);
    const int64_t value = column->key.side == SIDE_BEFORE ? change.before : change.after;
    const enum style style = heat_of(column, outline, step, ratio_of(value, columns->root[id]));
    /* The totals of different functions overlap, so they have no sum. */
    if (step->row == ROW_REST && outline->rows->view == VIEW_FLAT &&
        column->key.field == FIELD_TOTAL) {
        pen_repeat(pen, STYLE_PLAIN, " ", column->width);
    } else if (column->kind == CELL_BAR) {
        const int64_t whole = ui->share == SHARE_OF_PARENT
                                  ? denominator(columns, ui, outline, at, id)
                                  : columns->root[id];
        pen_repeat(pen, STYLE_PLAIN, " ", 1);
        pen_bar(pen, STYLE_BAR, ratio_of((int64_t)magnitude_of(value), whole), column->width - 1);
    } else if (column->kind == CELL_SHARE) {
        pen_share(pen, style, value, denominator(columns, ui, outline, at, id), column->width);
    } else if (column->kind == CELL_CHANGE) {
        pen_repeat(pen, STYLE_PLAIN, " ", column->width - AMOUNT_CELLS - 1);
        pen_change(pen, metric, change);
    } else if (column->kind == CELL_MARGIN) {
        pen_margin(pen, metric, change);
    } else if (column->kind == CELL_RATIO) {
        pen_ratio(pen,
                  step->row == ROW_REST ? change : rows_presence(outline->rows, step->row, change));
    } else if (column->kind == CELL_CALLS && step->row != ROW_REST) {
        draw_calls(column, profile->graph, rows_function(outline->rows, step->row), value, pen);
    } else {
        pen_amount(pen, style, metric, value, column->width);
    }
}

void columns_draw(const struct columns *columns, const struct ui_state *ui, struct outline *outline,
                  const position *at, struct pen *pen)
{
    for (const struct column *column = columns->at; column < columns->at + columns->count; column++)
        draw_cell(columns, column, ui, outline, at, pen);
}
