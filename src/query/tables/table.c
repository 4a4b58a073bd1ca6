#include "query/tables/table.h"

#include "base/arithmetic.h"
#include "base/escape.h"
#include "base/sort.h"
#include "query/compare/change.h"

#include <assert.h>

enum { WIDEST_TEXT = 30 };

void table_start(struct table *table, struct functions *functions)
{
    *table = (struct table){.functions = functions,
                            .sorted_by = NO_COLUMN,
                            .min_column = NO_COLUMN,
                            .sum_column = NO_COLUMN,
                            .row_noun = "row"};
}

void table_free(struct table *table)
{
    vec_free(&table->rows);
    vec_free(&table->cells);
    vec_free(&table->texts);
    arena_free(&table->arena);
    vec_free(&table->order);
    vec_free(&table->facts);
    vec_free(&table->findings);
    vec_free(&table->caption);
    vec_free(&table->summary);
    vec_free(&table->status);
}

static bool is_drawing(const struct table_column *column)
{
    return column->type == COLUMN_BAR || column->type == COLUMN_HISTOGRAM;
}

/* The other types restate a figure that programs get from its own column. */
static bool is_for_programs(const struct table_column *column)
{
    return column->type == COLUMN_AMOUNT || column->type == COLUMN_SECONDS ||
           column->type == COLUMN_DIGITS || column_holds_text(column);
}

void table_set_columns(struct table *table, const struct table_column *columns, size_t count)
{
    assert(count <= TABLE_COLUMN_LIMIT && table->rows.count == 0);
    table->column_count = count;

    for (size_t i = 0; i < count; i++) {
        struct table_column *column = &table->columns[i];
        *column = columns[i];
        assert(i == 0 || !column_names_rows(column));
        assert(column->metric || (column->type != COLUMN_AMOUNT && column->type != COLUMN_CHANGE));
        assert(column->base < count);

        if (!column->key || !is_for_programs(column))
            column->hidden |= IN_DATA;
        if (!column->title)
            column->hidden |= IN_TEXT | ON_SCREEN;
        if (is_drawing(column))
            column->hidden |= IN_TEXT;
        if (!column->screen_title)
            column->screen_title = column->title;
    }
}

int64_t *table_add_row(struct table *table, uint32_t id, function_id function)
{
    const size_t first_cell = table->cells.count;
    vec_push(&table->rows, (struct table_row){id, function});
    vec_extend(&table->cells, first_cell + table->column_count);
    return table->cells.at + first_cell;
}

int64_t *table_named_row(struct table *table, struct interner *names, struct text name)
{
    const uint32_t row = interner_add(names, name);
    if (row < table->rows.count)
        return &table->cells.at[(size_t)row * table->column_count];

    int64_t *cells = table_add_row(table, row, NO_ID);
    cells[0] = table_text_cell(table, name);
    return cells;
}

int64_t table_text_cell(struct table *table, struct text text)
{
    vec_push(&table->texts, arena_keep(&table->arena, text));
    return (int64_t)table->texts.count - 1;
}

void table_state_text(struct table *table, const char *key, struct text value)
{
    vec_push(&table->facts, (struct table_fact){key, arena_keep(&table->arena, value), false});
}

/* Frees `digits`. */
static void state_number(struct table *table, const char *key, struct buffer *digits)
{
    table_state_text(table, key, buffer_text(digits));
    vec_last(&table->facts)->is_number = true;
    vec_free(digits);
}

void table_state_unsigned(struct table *table, const char *key, uint64_t value)
{
    struct buffer digits = {0};
    buffer_add_unsigned(&digits, value);
    state_number(table, key, &digits);
}

void table_state_amount(struct table *table, const char *key, const struct metric *metric,
                        int64_t value)
{
    struct buffer digits = {0};
    buffer_add_fixed(&digits, value, metric->decimals);
    state_number(table, key, &digits);
}

static struct text spelled(const struct table *table, uint32_t row, bool demangled,
                           struct buffer *scratch)
{
    scratch->count = 0;
    table->spell(scratch, table, row, demangled);
    return buffer_text(scratch);
}

struct text table_text(const struct table *table, uint32_t row, size_t column,
                       struct buffer *scratch)
{
    assert(column_holds_text(&table->columns[column]));
    if (table->columns[column].type != COLUMN_FUNCTION)
        return table->texts.at[table_cell(table, row, column)];
    if (table->spell)
        return spelled(table, row, true, scratch);
    return function_name(table->functions, table->rows.at[row].function);
}

struct text table_symbol(const struct table *table, uint32_t row, struct buffer *scratch)
{
    if (table->spell)
        return spelled(table, row, false, scratch);
    return function_at(table->functions, table->rows.at[row].function)->symbol;
}

size_t table_text_width(const struct table *table, size_t column)
{
    assert(table->columns[column].type == COLUMN_TEXT);
    size_t widest = 0;
    for (uint32_t row = 0; row < table->rows.count && widest < WIDEST_TEXT; row++)
        widest = MAX(widest, utf8_length(table_text(table, row, column, NULL)));
    return MIN(widest, WIDEST_TEXT);
}

void seconds_add(struct buffer *out, int64_t nanoseconds, int decimals)
{
    buffer_printf(out, "%.*f s", decimals, (double)nanoseconds / 1e9);
}

void percent_add(struct buffer *out, uint64_t part, uint64_t whole)
{
    buffer_printf(out, "%.2f%%", whole ? (double)part * 100 / (double)whole : 0);
}

static void sort_by_text(struct table *table)
{
    const size_t count = table->rows.count;
    struct named *items = memory_alloc(count, sizeof *items);
    struct arena texts = {0};
    struct buffer scratch = {0};
    for (uint32_t row = 0; row < count; row++) {
        const struct text text = table_text(table, row, table->sorted_by, &scratch);
        items[row] = (struct named){.first = arena_keep(&texts, text), .id = row};
    }

    sort_named(items, count);
    for (size_t i = 0; i < count; i++)
        table->order.at[i] = items[i].id;

    vec_free(&scratch);
    arena_free(&texts);
    free(items);
}

/* A key that puts the largest figure first. */
static uint64_t descending_key(const struct table *table, uint32_t row)
{
    const struct table_column *column = &table->columns[table->sorted_by];
    const int64_t cell = table_cell(table, row, table->sorted_by);
    assert(column->type != COLUMN_RATIO);

    if (column->type == COLUMN_DIGITS)
        return ~(uint64_t)cell;
    if (column->type == COLUMN_CHANGE)
        return key_descending(change_amount(change_of(table_cell(table, row, column->base), cell)));
    return key_descending(cell);
}

static void sort_by_figure(struct table *table)
{
    const size_t count = table->rows.count;
    const bool ascending = table->columns[table->sorted_by].ascending;
    struct keyed *items = memory_alloc(count, sizeof *items);
    for (uint32_t row = 0; row < count; row++) {
        const uint64_t key = descending_key(table, row);
        items[row] = (struct keyed){ascending ? ~key : key, row};
    }

    sort_keyed(items, count);
    for (size_t i = 0; i < count; i++)
        table->order.at[i] = items[i].id;
    free(items);
}

void table_sort(struct table *table)
{
    vec_extend(&table->order, table->rows.count);
    if (table->sorted_by == NO_COLUMN) {
        for (uint32_t row = 0; row < table->rows.count; row++)
            table->order.at[row] = row;
        return;
    }

    if (column_holds_text(&table->columns[table->sorted_by]))
        sort_by_text(table);
    else
        sort_by_figure(table);
    if (table->reversed)
        ids_reverse(table->order.at, table->order.count);
}

void table_drop_small_rows(struct table *table, double percent)
{
    if (table->min_column == NO_COLUMN)
        return;

    const double least = percent * (double)table->columns[table->min_column].whole;
    size_t kept = 0;
    for (size_t i = 0; i < table->order.count; i++) {
        const uint32_t row = table->order.at[i];
        if ((double)magnitude_of(table_cell(table, row, table->min_column)) * 100 >= least)
            table->order.at[kept++] = row;
    }
    table->order.count = kept;
}

void table_keep_functions(struct table *table, const id_vec *functions)
{
    bool *is_wanted = memory_zeroed(functions_count(table->functions), sizeof *is_wanted);
    for (size_t i = 0; i < functions->count; i++)
        is_wanted[functions->at[i]] = true;

    size_t kept = 0;
    for (size_t i = 0; i < table->order.count; i++) {
        const uint32_t row = table->order.at[i];
        if (is_wanted[table->rows.at[row].function])
            table->order.at[kept++] = row;
    }
    table->order.count = kept;
    free(is_wanted);
}

struct text table_remark(const struct table *table, uint32_t row)
{
    if (table->remark_column == 0)
        return TEXT("");
    return table->texts.at[table_cell(table, row, table->remark_column)];
}

size_t table_find_column(const struct table *table, const char *key)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].key && strcmp(table->columns[i].key, key) == 0)
            return i;
    return NO_COLUMN;
}

struct table_layout table_layout(const struct table *table, enum table_medium medium)
{
    const bool names_go_last = medium != IN_DATA && column_names_rows(&table->columns[0]);
    const size_t first = names_go_last ? 1 : 0;

    struct table_layout layout = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const size_t column = (first + i) % table->column_count;
        if (!(table->columns[column].hidden & medium))
            layout.at[layout.count++] = column;
    }
    return layout;
}
