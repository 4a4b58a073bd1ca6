/* The lifetimes report: one row for each age. */
#include "report/sheet.h"
#include "report/text_table.h"
#include "units/amount.h"

static void write_data(const struct report *report, const struct lifetimes *lifetimes)
{
    struct sheet sheet;
    sheet_start(&sheet, report);
    sheet_state_metric(&sheet, &(struct metric){.name = "closures", .unit = "count"},
                       lifetimes->allocated, true);
    sheet_state_cost(&sheet, "allocated", &plain_count, lifetimes->allocated);
    sheet_state_cost(&sheet, "updated", &plain_count, lifetimes->updated);
    sheet_state_cost(&sheet, "bytes", &plain_bytes, lifetimes->bytes);
    sheet_column(&sheet, "age");
    sheet_column(&sheet, "died");
    sheet_column(&sheet, "updated");
    for (size_t i = 0; i < lifetimes->groups.count && report_has_room(report, i); i++) {
        const struct age_group *group = &lifetimes->groups.at[i];
        if (group->age == AGE_OLDER)
            buffer_add_string(sheet_cell(&sheet), sheet.is_json ? "null" : "older");
        else
            buffer_add_integer(sheet_cell(&sheet), group->age);
        buffer_add_integer(sheet_cell(&sheet), group->died);
        buffer_add_integer(sheet_cell(&sheet), group->updated);
    }
    sheet_finish(&sheet);
}

static void write_text(const struct report *report, const struct lifetimes *lifetimes)
{
    struct buffer *out = &report->output->buffer;
    text_title(report);
    buffer_printf(out, "   %lld closures, %lld updated, %lld bytes\n\n",
                  (long long)lifetimes->allocated, (long long)lifetimes->updated,
                  (long long)lifetimes->bytes);
    buffer_printf(out, "%*s%*s%*s%*s%*s\n", AMOUNT_WIDTH, "Age (bytes)", AMOUNT_WIDTH, "Died",
                  SHARE_WIDTH, "So far", AMOUNT_WIDTH, "Updated", SHARE_WIDTH, "So far");
    int64_t died = 0, updated = 0;
    for (size_t i = 0; i < lifetimes->groups.count && report_has_room(report, i); i++) {
        const struct age_group *group = &lifetimes->groups.at[i];
        if (group->age == AGE_OLDER)
            text_heading(out, "older", AMOUNT_WIDTH);
        else
            text_amount(out, &plain_count, group->age, false);
        text_amount(out, &plain_count, group->died, false);
        text_share(out, died += group->died, lifetimes->allocated);
        text_amount(out, &plain_count, group->updated, false);
        text_share(out, updated += group->updated, lifetimes->updated);
        buffer_add_byte(out, '\n');
    }
}

void report_lifetimes(const struct report *report)
{
    (report->format == REPORT_TEXT ? write_text : write_data)(report, &report->document->lifetimes);
}
