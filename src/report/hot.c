/* The hot report: one row for each hot function or context of an LLVM sample profile. */
#include "report/sheet.h"
#include "report/text_table.h"

enum { COUNT_WIDTH = 14, HOT_SHARE_WIDTH = 9 };

struct hot_report {
    const struct report *report;
    const struct records *records;
    struct functions *functions;
    struct hot_list list;
    size_t shown; /* the rows that --min leaves; they come first */
    struct buffer name, symbol;
};

static struct text name_of(struct hot_report *hot, const struct hot_row *row)
{
    hot->name.count = 0;
    hot_row_add_name(&hot->name, hot->records, hot->functions, row);
    return buffer_text(&hot->name);
}

static void write_name_cell(struct hot_report *hot, struct sheet *sheet, const struct hot_row *row)
{
    const struct text name = name_of(hot, row);
    sheet_text(sheet, name);
    hot->symbol.count = 0;
    record_add_name(&hot->symbol, hot->records, hot->functions, row->record, false);
    if (sheet->is_json && !text_equal(name, buffer_text(&hot->symbol))) {
        buffer_add_string(sheet->out, ", \"symbol\": ");
        escape_json(sheet->out, buffer_text(&hot->symbol));
    }
}

static void write_data(struct hot_report *hot)
{
    const struct hot_list *list = &hot->list;
    struct sheet sheet;
    sheet_start(&sheet, hot->report);
    sheet_state_metric(&sheet, &records_metric, (int64_t)list->total, true);
    sheet_state_unsigned(&sheet, "hot", list->rows.count);
    sheet_state_unsigned(&sheet, "functions", list->functions);
    sheet_state_unsigned(&sheet, "threshold", list->threshold);
    sheet_state_unsigned(&sheet, "hot_total", list->hot_total);
    static const char *const columns[] = {"name", "total", "max", "entry"};
    for (size_t i = 0; i < LENGTH(columns); i++)
        sheet_column(&sheet, columns[i]);
    for (size_t i = 0; i < hot->shown && report_has_room(hot->report, i); i++) {
        const struct hot_row *row = &list->rows.at[i];
        write_name_cell(hot, &sheet, row);
        buffer_add_unsigned(sheet_cell(&sheet), row->total);
        buffer_add_unsigned(sheet_cell(&sheet), row->max);
        buffer_add_unsigned(sheet_cell(&sheet), row->entry);
    }
    sheet_finish(&sheet);
}

/* Every digit, so that the figures can be held against llvm-profdata's. */
static void write_count(struct buffer *out, uint64_t count)
{
    const size_t start = out->count;
    buffer_add_byte(out, ' ');
    buffer_add_unsigned(out, count);
    buffer_align_right(out, start, COUNT_WIDTH);
}

static void write_text_row(struct hot_report *hot, const struct hot_row *row)
{
    struct buffer *out = &hot->report->output->buffer;
    write_count(out, row->total);
    const size_t start = out->count;
    hot_list_add_share(out, row->total, hot->list.total);
    buffer_align_right(out, start, HOT_SHARE_WIDTH);
    write_count(out, row->max);
    write_count(out, row->entry);
    buffer_add_string(out, "  ");
    hot->report->escape(out, name_of(hot, row));
    buffer_add_byte(out, '\n');
}

static void write_text(struct hot_report *hot)
{
    struct buffer *out = &hot->report->output->buffer;
    text_title(hot->report);
    buffer_add_byte(out, '\n');
    hot_list_add_summary(out, &hot->list);
    buffer_add_byte(out, '\n');
    text_heading(out, "Total sample", COUNT_WIDTH);
    text_heading(out, "Share", HOT_SHARE_WIDTH);
    text_heading(out, "Max sample", COUNT_WIDTH);
    text_heading(out, "Entry sample", COUNT_WIDTH);
    buffer_add_string(out, hot->records->has_contexts ? "  Context\n" : "  Function\n");
    for (size_t i = 0; i < hot->shown && report_has_room(hot->report, i); i++)
        write_text_row(hot, &hot->list.rows.at[i]);
}

void report_hot(const struct report *report, double cutoff_percent, enum hot_key key, bool reversed)
{
    struct hot_report hot = {.report = report,
                             .records = report->document->records,
                             .functions = report->document->profile->functions,
                             .list = hot_list_create(report->document->records, cutoff_percent)};
    hot_list_sort(&hot.list, hot.records, hot.functions, key, reversed);
    for (size_t i = 0; i < hot.list.rows.count; i++)
        if ((double)hot.list.rows.at[i].total * 100 >= report->min * (double)hot.list.total)
            hot.list.rows.at[hot.shown++] = hot.list.rows.at[i];
    (report->format == REPORT_TEXT ? write_text : write_data)(&hot);
    hot_list_free(&hot.list);
    vec_free(&hot.name);
    vec_free(&hot.symbol);
}
