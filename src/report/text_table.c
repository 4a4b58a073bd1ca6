#include "report/text_table.h"

#include "units/amount.h"

void text_title(const struct report *report)
{
    report->escape(&report->output->buffer, text_of(report->title));
    buffer_printf(&report->output->buffer, "   %s", report->document->title);
    if (report_is_incomplete(report))
        buffer_add_string(&report->output->buffer, " (incomplete)");
}

void text_heading(struct buffer *out, const char *heading, size_t width)
{
    buffer_printf(out, "%*s", (int)width, heading);
}

void text_amount(struct buffer *out, const struct metric *metric, int64_t value, bool estimated)
{
    const size_t start = out->count;
    buffer_add_string(out, estimated ? " ~" : " ");
    /* A plain number is worth having in full while it fits its column. */
    if (!metric->nanoseconds && !metric->decimals && strcmp(metric->unit, "bytes") != 0 &&
        value > -100000000 && value < 1000000000)
        buffer_add_integer(out, value);
    else
        amount_add(out, metric, value);
    buffer_align_right(out, start, AMOUNT_WIDTH);
}

void text_share(struct buffer *out, int64_t part, int64_t whole)
{
    const size_t start = out->count;
    amount_add_share(out, part, whole);
    buffer_add_byte(out, '%');
    buffer_align_right(out, start, SHARE_WIDTH);
}

void text_change_headings(struct buffer *out)
{
    text_heading(out, "Before", AMOUNT_WIDTH);
    text_heading(out, "After", AMOUNT_WIDTH);
    text_heading(out, "Change", AMOUNT_WIDTH);
    text_heading(out, "Ratio", SHARE_WIDTH);
}

void text_change(struct buffer *out, const struct metric *metric, struct change change,
                 bool estimated)
{
    text_amount(out, metric, change.before, estimated);
    text_amount(out, metric, change.after, estimated);
    size_t start = out->count;
    change_add_amount(out, metric, change);
    buffer_align_right(out, start, AMOUNT_WIDTH);
    start = out->count;
    change_add_ratio(out, change);
    buffer_align_right(out, start, SHARE_WIDTH);
}
