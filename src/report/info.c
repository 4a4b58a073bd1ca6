/* The info report: the file's header facts, and the total of each metric. */
#include "base/arithmetic.h"
#include "report/sheet.h"
#include "report/text_table.h"
#include "units/amount.h"

enum { LABEL_WIDTH = 20 };

static const struct metric *unit_of(const struct fact *fact)
{
    const struct text key = text_of(fact->key);
    return text_ends(key, "_nanoseconds") ? &plain_nanoseconds
           : text_ends(key, "_bytes")     ? &plain_bytes
                                          : NULL;
}

void fact_add_label(struct buffer *out, const struct fact *fact)
{
    const size_t length = strlen(fact->key) - (unit_of(fact) ? strlen(unit_of(fact)->unit) + 1 : 0);
    for (size_t i = 0; i < length; i++)
        buffer_add_byte(out, (char)(fact->key[i] == '_' ? ' ' : fact->key[i]));
}

void fact_add_value(struct buffer *out, const struct fact *fact)
{
    if (fact->text)
        buffer_add_string(out, fact->text);
    else if (unit_of(fact))
        amount_add(out, unit_of(fact), fact->number);
    else
        buffer_add_integer(out, fact->number);
}

struct total {
    const struct metric *metric;
    int64_t value;
};

struct totals {
    struct total at[METRIC_LIMIT + 2];
    size_t count;
};

/* An eventlog's time and heap are separate profiles, and only one of them is shown. */
static struct totals list_totals(const struct document *document, const struct profile *shown)
{
    struct totals totals = {.count = 0};
    const bool is_live = shown && document->heap.breakdown &&
                         strcmp(shown->metrics.at[0].name, heap_metric.name) == 0;
    const struct profile *own = is_live ? document->profile : shown;
    const struct heap *heap = &document->heap;
    for (metric_id metric = 0; own && metric < profile_metric_count(own); metric++)
        totals.at[totals.count++] =
            (struct total){&own->metrics.at[metric], profile_total(own, metric)};
    if (is_live)
        totals.at[totals.count++] = (struct total){&heap_metric, profile_total(shown, 0)};
    else if (heap->breakdown)
        totals.at[totals.count++] = (struct total){
            &heap_metric, heap->censuses.count ? heap->censuses.at[heap->peak].total : 0};
    return totals;
}

static void write_json_metrics(struct sheet *sheet, const struct totals *totals)
{
    struct buffer list = {0};
    buffer_add_byte(&list, '[');
    for (const struct total *total = totals->at; total < totals->at + totals->count; total++) {
        buffer_add_string(&list, total == totals->at ? "{\"name\": " : ", {\"name\": ");
        escape_json(&list, text_of(total->metric->name));
        buffer_add_string(&list, ", \"unit\": ");
        escape_json(&list, text_of(total->metric->unit));
        buffer_add_string(&list, ", \"total\": ");
        buffer_add_fixed(&list, total->value, total->metric->decimals);
        buffer_add_byte(&list, '}');
    }
    buffer_add_byte(&list, ']');
    sheet_state_raw(sheet, "metrics", buffer_text(&list));
    vec_free(&list);
}

static void write_json(struct sheet *sheet, const struct document *document,
                       const struct totals *totals)
{
    write_json_metrics(sheet, totals);
    for (size_t i = 0; i < document->facts.count; i++) {
        const struct fact *fact = &document->facts.at[i];
        if (fact->text)
            sheet_state_text(sheet, fact->key, text_of(fact->text));
        else
            sheet_state_cost(sheet, fact->key, &plain_count, fact->number);
    }
    sheet_state_unsigned(sheet, "warnings", document->warnings.count);
}

static void write_tsv(struct sheet *sheet, const struct document *document,
                      const struct totals *totals)
{
    sheet_column(sheet, "key");
    sheet_column(sheet, "value");
    sheet_column(sheet, "unit");
    sheet_text(sheet, TEXT("format"));
    sheet_text(sheet, text_of(document->format));
    sheet_cell(sheet);
    for (size_t i = 0; i < document->facts.count; i++) {
        const struct fact *fact = &document->facts.at[i];
        sheet_text(sheet, text_of(fact->key));
        if (fact->text)
            sheet_text(sheet, text_of(fact->text));
        else
            buffer_add_integer(sheet_cell(sheet), fact->number);
        sheet_text(sheet, text_of(unit_of(fact) ? unit_of(fact)->unit : ""));
    }
    for (const struct total *total = totals->at; total < totals->at + totals->count; total++) {
        sheet_text(sheet, text_of(total->metric->name));
        buffer_add_fixed(sheet_cell(sheet), total->value, total->metric->decimals);
        sheet_text(sheet, text_of(total->metric->unit));
    }
}

/* Moves a label and a value into the report, and empties them. */
static void write_line(const struct report *report, struct buffer *label, struct buffer *value)
{
    struct buffer *out = &report->output->buffer;
    report->escape(out, buffer_text(label));
    buffer_repeat(out, ' ', LABEL_WIDTH - MIN(label->count, LABEL_WIDTH - 1));
    report->escape(out, buffer_text(value));
    buffer_add_byte(out, '\n');
    label->count = value->count = 0;
}

static void write_text(const struct report *report, const struct totals *totals,
                       const char *estimate)
{
    struct buffer label = {0}, value = {0};
    text_title(report);
    buffer_add_string(&report->output->buffer, "\n\n");
    for (size_t i = 0; i < report->document->facts.count; i++) {
        fact_add_label(&label, &report->document->facts.at[i]);
        fact_add_value(&value, &report->document->facts.at[i]);
        write_line(report, &label, &value);
    }
    for (const struct total *total = totals->at; total < totals->at + totals->count; total++) {
        buffer_printf(&label, "metric %s", total->metric->name);
        amount_add(&value, total->metric, total->value);
        buffer_add_string(&value, " (");
        buffer_add_fixed(&value, total->value, total->metric->decimals);
        buffer_printf(&value, " %s)", total->metric->unit);
        write_line(report, &label, &value);
    }
    if (estimate) {
        buffer_add_string(&label, "estimates");
        buffer_add_string(&value, estimate);
        write_line(report, &label, &value);
    }
    vec_free(&label);
    vec_free(&value);
}

void report_info(const struct report *report, const struct profile *shown, metric_id metric)
{
    const struct totals totals = list_totals(report->document, shown);
    if (report->format == REPORT_TEXT) {
        write_text(report, &totals, shown ? shown->metrics.estimate : NULL);
        return;
    }
    struct sheet sheet;
    sheet_start(&sheet, report);
    if (shown)
        sheet_state_metric(&sheet, &shown->metrics.at[metric], profile_total(shown, metric),
                           shown->metrics.at[metric].accuracy == ACCURACY_EXACT);
    if (shown && shown->compared)
        sheet_state_cost(&sheet, "base_total", &shown->metrics.at[metric],
                         profile_total(shown, profile_baseline(shown, metric)));
    (sheet.is_json ? write_json : write_tsv)(&sheet, report->document, &totals);
    sheet_finish(&sheet);
}
