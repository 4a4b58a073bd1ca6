/* Any table, in every format. */
#include "report/sheet.h"
#include "report/text_table.h"

#include <assert.h>

enum { DIGITS_WIDTH = 14, PERCENT_WIDTH = 9, TEXT_GAP = 2 };

struct table_writer {
    const struct report *report;
    const struct table *table;
    struct buffer *out;
    struct table_layout layout;
    size_t widths[TABLE_COLUMN_LIMIT]; /* by column, in text */
    struct sheet sheet;                /* in TSV and JSON */
    struct buffer name, symbol;
};

struct table_format {
    enum table_medium medium;
    void (*begin)(struct table_writer *writer);
    void (*write_row)(struct table_writer *writer, uint32_t row);
    void (*end)(struct table_writer *writer); /* optional */
};

/* For people: a figure, which may have spaces before it, or a text. */
static void add_cell(struct table_writer *writer, uint32_t row, size_t index)
{
    const struct table *table = writer->table;
    const struct table_column *column = &table->columns[index];
    const int64_t cell = table_cell(table, row, index);
    const struct change change = change_of(table_cell(table, row, column->base), cell);
    struct buffer *out = writer->out;
    if (table_cell_is_absent(table, row, index)) {
        buffer_add_string(out, column->absent);
        return;
    }

    switch (column->type) {
    case COLUMN_AMOUNT:
        figures_add_amount(out, column->metric, cell,
                           column->metric->accuracy == ACCURACY_ESTIMATED);
        break;
    case COLUMN_SECONDS:
        buffer_add_byte(out, ' ');
        seconds_add(out, cell, column->decimals);
        break;
    case COLUMN_DIGITS:
        buffer_add_byte(out, ' ');
        buffer_add_unsigned(out, (uint64_t)cell);
        break;
    case COLUMN_SHARE:
        figures_add_share(out, cell, column->whole);
        break;
    case COLUMN_PERCENT:
        percent_add(out, (uint64_t)cell, (uint64_t)column->whole);
        break;
    case COLUMN_CHANGE:
        change_add_amount(out, column->metric, change);
        break;
    case COLUMN_RATIO:
        change_add_ratio(out, change);
        break;
    default:
        report_cell_escaper(writer->report)(out, table_text(table, row, index, &writer->name));
    }
}

/* Text and Markdown */

static size_t usual_width(const struct table *table, size_t column)
{
    switch (table->columns[column].type) {
    case COLUMN_DIGITS:
        return DIGITS_WIDTH;
    case COLUMN_PERCENT:
        return PERCENT_WIDTH;
    case COLUMN_SHARE:
    case COLUMN_RATIO:
        return SHARE_WIDTH;
    case COLUMN_TEXT:
        return TEXT_GAP + table_text_width(table, column);
    default:
        return AMOUNT_WIDTH;
    }
}

static void choose_widths(struct table_writer *writer)
{
    for (size_t i = 0; i < writer->layout.count; i++) {
        const size_t index = writer->layout.at[i];
        const struct table_column *column = &writer->table->columns[index];
        size_t title_width = strlen(column->title);
        if (column_holds_text(column))
            title_width += TEXT_GAP;
        else if (i > 0)
            title_width++;
        writer->widths[index] = MAX(usual_width(writer->table, index), title_width);
    }
}

/* A title may be the name of one of the file's metrics. */
static void add_title(const struct table_writer *writer, const struct table_column *column)
{
    const bool ends_cell = writer->report->format == REPORT_MARKDOWN && strchr(column->title, '|');
    escaper *escape = ends_cell ? escape_markdown_cell : writer->report->escape;
    escape(writer->out, text_of(column->title));
}

/* Writes the titles for NO_ID. Figures stand to the right of their columns, and texts to the left.
 */
static void write_text_row(struct table_writer *writer, uint32_t row)
{
    struct buffer *out = writer->out;
    report_start_row(writer->report);
    for (size_t i = 0; i < writer->layout.count; i++) {
        const size_t index = writer->layout.at[i];
        const struct table_column *column = &writer->table->columns[index];
        const size_t width = writer->widths[index];
        const size_t start = out->count;
        if (column_holds_text(column))
            buffer_repeat(out, ' ', TEXT_GAP);
        if (row == NO_ID)
            add_title(writer, column);
        else
            add_cell(writer, row, index);

        if (!column_holds_text(column)) {
            buffer_align_right(out, start, width);
        } else if (i + 1 < writer->layout.count) {
            const size_t used = utf8_length(text_after(buffer_text(out), start));
            buffer_repeat(out, ' ', width - MIN(used, width));
        }
        report_end_cell(writer->report);
    }
    if (row != NO_ID && table_remark(writer->table, row).length) {
        buffer_repeat(out, ' ', TEXT_GAP);
        add_cell(writer, row, writer->table->remark_column);
    }
    buffer_add_byte(out, '\n');
}

static void write_lines(struct table_writer *writer, const struct buffer *lines)
{
    for (struct text rest = buffer_text(lines), line; text_take_line(&rest, &line);) {
        /* Markdown would run neighbouring lines together. */
        if (writer->report->format == REPORT_MARKDOWN)
            buffer_add_byte(writer->out, '\n');
        writer->report->escape(writer->out, line);
        buffer_add_byte(writer->out, '\n');
    }
}

static void write_summary(struct table_writer *writer)
{
    const struct table *table = writer->table;
    if (writer->report->format != REPORT_MARKDOWN || !table->summary_has_columns) {
        write_lines(writer, &table->summary);
        return;
    }

    buffer_add_string(writer->out, "\n```\n");
    buffer_add(writer->out, buffer_text(&table->summary));
    buffer_add_string(writer->out, "```\n");
}

static void begin_text(struct table_writer *writer)
{
    const struct table *table = writer->table;
    struct buffer *out = writer->out;
    report_title(writer->report);
    if (table->caption.count) {
        buffer_add_string(out, "   ");
        writer->report->escape(out, buffer_text(&table->caption));
    }
    buffer_add_byte(out, '\n');

    write_lines(writer, &table->findings);
    write_summary(writer);
    if (table->summary_has_columns && table->rows.count == 0)
        return;
    buffer_add_byte(out, '\n');

    choose_widths(writer);
    write_text_row(writer, NO_ID);

    char alignments[TABLE_COLUMN_LIMIT + 1] = "";
    for (size_t i = 0; i < writer->layout.count; i++)
        alignments[i] = column_holds_text(&table->columns[writer->layout.at[i]]) ? 'l' : 'r';
    report_rule(writer->report, alignments);
}

/* TSV and JSON */

static void begin_data(struct table_writer *writer)
{
    const struct table *table = writer->table;
    struct sheet *sheet = &writer->sheet;
    sheet_start(sheet, writer->report);
    if (table->metric)
        sheet_state_metric(sheet, table->metric, table->total, !table->is_estimate);

    for (size_t i = 0; i < table->facts.count; i++) {
        const struct table_fact *fact = &table->facts.at[i];
        if (fact->is_number)
            sheet_state_raw(sheet, fact->key, fact->value);
        else
            sheet_state_text(sheet, fact->key, fact->value);
    }
    if (table->findings.count) {
        const struct text less_last_break = {table->findings.at, table->findings.count - 1};
        sheet_state_text(sheet, "findings", less_last_break);
    }

    for (size_t i = 0; i < writer->layout.count; i++)
        sheet_column(sheet, table->columns[writer->layout.at[i]].key);
}

static void write_data_text(struct table_writer *writer, uint32_t row, size_t column)
{
    const struct text text = table_text(writer->table, row, column, &writer->name);
    sheet_text(&writer->sheet, text);
    if (!writer->sheet.is_json || writer->table->columns[column].type != COLUMN_FUNCTION)
        return;

    const struct text symbol = table_symbol(writer->table, row, &writer->symbol);
    if (!text_equal(text, symbol)) {
        buffer_add_string(writer->out, ", \"symbol\": ");
        escape_json(writer->out, symbol);
    }
}

static void write_data_row(struct table_writer *writer, uint32_t row)
{
    const struct table *table = writer->table;
    struct sheet *sheet = &writer->sheet;
    for (size_t i = 0; i < writer->layout.count; i++) {
        const size_t index = writer->layout.at[i];
        const struct table_column *column = &table->columns[index];
        const int64_t cell = table_cell(table, row, index);
        if (table_cell_is_absent(table, row, index))
            buffer_add_string(sheet_cell(sheet), sheet->is_json ? "null" : column->absent);
        else if (column_holds_text(column))
            write_data_text(writer, row, index);
        else if (column->type == COLUMN_DIGITS)
            buffer_add_unsigned(sheet_cell(sheet), (uint64_t)cell);
        else
            buffer_add_fixed(sheet_cell(sheet), cell, column->metric->decimals);
    }
}

static void end_data(struct table_writer *writer)
{
    sheet_finish(&writer->sheet);
}

static const struct table_format formats[] = {
    [REPORT_TEXT] = {IN_TEXT, begin_text, write_text_row, NULL},
    [REPORT_TSV] = {IN_DATA, begin_data, write_data_row, end_data},
    [REPORT_JSON] = {IN_DATA, begin_data, write_data_row, end_data},
    [REPORT_MARKDOWN] = {IN_TEXT, begin_text, write_text_row, NULL},
};

void report_table(const struct report *report, const struct table *table)
{
    assert(report->format < LENGTH(formats));
    const struct table_format *format = &formats[report->format];
    struct table_writer writer = {.report = report,
                                  .table = table,
                                  .out = &report->output->buffer,
                                  .layout = table_layout(table, format->medium)};

    format->begin(&writer);
    for (size_t i = 0; i < table->order.count && report_has_room(report, i); i++)
        format->write_row(&writer, table->order.at[i]);
    if (format->end)
        format->end(&writer);

    vec_free(&writer.name);
    vec_free(&writer.symbol);
}
