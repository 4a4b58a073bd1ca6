/* The heap report: one row for each band. */
#include "query/tables/bands.h"
#include "report/sheet.h"
#include "report/text_table.h"
#include "units/amount.h"

static int64_t total_at(const struct heap *heap, size_t census)
{
    return census < heap->censuses.count ? heap->censuses.at[census].total : 0;
}

static void write_data(const struct report *report, const struct band_table *table, size_t census,
                       bool compared)
{
    const struct heap *heap = table->heap;
    struct sheet sheet;
    sheet_start(&sheet, report);
    sheet_state_metric(&sheet, &heap_metric, total_at(heap, census), !heap->lacks_a_band);
    sheet_state_text(&sheet, "breakdown", text_of(heap->breakdown));
    sheet_state_unsigned(&sheet, "censuses", heap->censuses.count);
    sheet_state_unsigned(&sheet, "census", MIN(census + 1, heap->censuses.count));
    sheet_state_cost(&sheet, "peak", &heap_metric, total_at(heap, heap->peak));
    static const char *const columns[] = {"name", "live", "at_peak", "max", "base_live"};
    for (size_t i = 0; i < LENGTH(columns) - !compared; i++)
        sheet_column(&sheet, columns[i]);
    for (size_t i = 0; i < table->order.count && report_has_room(report, i); i++) {
        const band_id band = table->order.at[i];
        sheet_text(&sheet, heap->bands.at[band].name);
        buffer_add_integer(sheet_cell(&sheet), table->size[band]);
        buffer_add_integer(sheet_cell(&sheet), table->at_peak[band]);
        buffer_add_integer(sheet_cell(&sheet), heap->bands.at[band].most);
        if (compared)
            buffer_add_integer(sheet_cell(&sheet), table->before[band]);
    }
    sheet_finish(&sheet);
}

static void write_text_heading(const struct report *report, size_t census, bool compared)
{
    const struct heap *heap = &report->document->heap;
    struct buffer *out = &report->output->buffer;
    text_title(report);
    buffer_printf(out, "   by %s   peak ", heap->breakdown);
    amount_add(out, &heap_metric, total_at(heap, heap->peak));
    buffer_printf(out, "   census %zu of %zu\n\n", MIN(census + 1, heap->censuses.count),
                  heap->censuses.count);
    if (compared)
        text_change_headings(out);
    else
        text_heading(out, "Live", SHARE_WIDTH + AMOUNT_WIDTH);
    text_heading(out, "At peak", AMOUNT_WIDTH);
    text_heading(out, "Max", AMOUNT_WIDTH);
    buffer_add_string(out, "  Band\n");
}

static void write_text(const struct report *report, const struct band_table *table, size_t census,
                       bool compared)
{
    struct buffer *out = &report->output->buffer;
    write_text_heading(report, census, compared);
    for (size_t i = 0; i < table->order.count && report_has_room(report, i); i++) {
        const band_id band = table->order.at[i];
        if (compared) {
            text_change(out, &heap_metric, change_of(table->before[band], table->size[band]),
                        false);
        } else {
            text_share(out, table->size[band], total_at(table->heap, census));
            text_amount(out, &heap_metric, table->size[band], false);
        }
        text_amount(out, &heap_metric, table->at_peak[band], false);
        text_amount(out, &heap_metric, table->heap->bands.at[band].most, false);
        buffer_add_string(out, "  ");
        report->escape(out, table->heap->bands.at[band].name);
        buffer_add_byte(out, '\n');
    }
}

void report_heap(const struct report *report, size_t census, size_t base_census, enum band_key key,
                 bool reversed)
{
    const struct heap *heap = &report->document->heap;
    struct band_table table = band_table_create(heap, census, base_census);
    band_table_sort(&table, key, reversed);
    size_t kept = 0;
    for (size_t i = 0; i < table.order.count; i++)
        if ((double)heap->bands.at[table.order.at[i]].most * 100 >=
            report->min * (double)total_at(heap, heap->peak))
            table.order.at[kept++] = table.order.at[i];
    table.order.count = kept;
    (report->format == REPORT_TEXT ? write_text : write_data)(report, &table, census,
                                                              base_census < heap->censuses.count);
    band_table_free(&table);
}
