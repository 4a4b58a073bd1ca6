#include "report/text_table.h"

#include "units/amount.h"

static void write_verdict(const struct report *report)
{
    struct buffer sentence = {0};
    verdict_add(&sentence, report->verdict);
    buffer_add_byte(&sentence, '.');
    report->escape(&report->output->buffer, buffer_text(&sentence));
    buffer_add_string(&report->output->buffer, "\n\n");
    vec_free(&sentence);
}

/* Two parts of one run are not counted as runs. */
static void write_runs(const struct report *report)
{
    struct buffer *out = &report->output->buffer;
    const bool has_means = sides_have_spread(report->whole->sides);
    if (has_means || report->baseline) {
        buffer_add_string(out, has_means ? "   means of " : "   ");
        sides_add_runs(out, report->whole);
    }
    if (comparison_is_scaled(report->whole))
        buffer_add_string(out, "   baseline scaled");
}

void report_title(const struct report *report)
{
    if (report->verdict)
        write_verdict(report);

    report->escape(&report->output->buffer, text_of(report->title));
    buffer_printf(&report->output->buffer, "   %s", report->document->title);
    if (report_is_incomplete(report))
        buffer_add_string(&report->output->buffer, " (incomplete)");
    if (report_is_of_comparison(report))
        write_runs(report);
}

void report_start_row(const struct report *report)
{
    if (report->format == REPORT_MARKDOWN)
        buffer_add_byte(&report->output->buffer, '|');
}

void report_end_cell(const struct report *report)
{
    if (report->format == REPORT_MARKDOWN)
        buffer_add_string(&report->output->buffer, " |");
}

void report_rule(const struct report *report, const char *alignments)
{
    if (report->format != REPORT_MARKDOWN)
        return;

    struct buffer *out = &report->output->buffer;
    buffer_add_byte(out, '|');
    for (const char *column = alignments; *column; column++)
        buffer_add_string(out, *column == 'r' ? " ---: |" : " :--- |");
    buffer_add_byte(out, '\n');
}

escaper *report_cell_escaper(const struct report *report)
{
    return report->format == REPORT_MARKDOWN ? escape_markdown_cell : report->escape;
}

void figures_add_heading(struct buffer *out, const char *heading, size_t width)
{
    buffer_printf(out, "%*s", (int)width, heading);
}

void figures_add_amount(struct buffer *out, const struct metric *metric, int64_t value,
                        bool estimated)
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

void figures_add_share(struct buffer *out, int64_t part, int64_t whole)
{
    const size_t start = out->count;
    amount_add_share(out, part, whole);
    buffer_add_byte(out, '%');
    buffer_align_right(out, start, SHARE_WIDTH);
}
