/* The info report: the file's header facts, and the total of each metric. */
#include "base/arithmetic.h"
#include "report/sheet.h"
#include "report/text_table.h"
#include "units/amount.h"

enum { LABEL_WIDTH = 20 };

static const struct metric *unit_of(const struct fact *fact)
{
    const struct text key = text_of(fact->key);
    if (text_ends(key, "_nanoseconds"))
        return &plain_nanoseconds;
    return text_ends(key, "_bytes") ? &plain_bytes : NULL;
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
    bool is_compared;
    int64_t base_value;
};

struct totals {
    struct total at[METRIC_LIMIT + 2];
    size_t count;
};

static void add_total(struct totals *totals, struct total total)
{
    totals->at[totals->count++] = total;
}

static void add_profile_totals(struct totals *totals, const struct profile *profile)
{
    for (metric_id metric = 0; profile && metric < profile_metric_count(profile); metric++) {
        struct total total = {.metric = &profile->metrics.at[metric],
                              .value = profile_total(profile, metric),
                              .is_compared = profile->compared};
        if (profile->compared)
            total.base_value = profile_total(profile, profile_baseline(profile, metric));
        add_total(totals, total);
    }
}

/* An eventlog's time and heap are separate profiles, and only one of them is shown. */
static struct totals list_totals(const struct document *document, const struct profile *shown)
{
    struct totals totals = {.count = 0};
    const struct heap *heap = &document->heap;
    const bool shows_heap =
        shown && heap->breakdown && strcmp(shown->metrics.at[0].name, heap_metric.name) == 0;

    if (shows_heap)
        add_profile_totals(&totals, document->profile);
    add_profile_totals(&totals, shown);

    if (heap->breakdown && !shows_heap) {
        const int64_t peak = heap->censuses.count ? heap->censuses.at[heap->peak].total : 0;
        add_total(&totals, (struct total){.metric = &heap_metric, .value = peak});
    }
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
        if (total->is_compared) {
            buffer_add_string(&list, ", \"base_total\": ");
            buffer_add_fixed(&list, total->base_value, total->metric->decimals);
        }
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

static void write_tsv_total(struct sheet *sheet, const char *prefix, const struct metric *metric,
                            int64_t value)
{
    char *key = string_printf("%s%s", prefix, metric->name);
    sheet_text(sheet, text_of(key));
    buffer_add_fixed(sheet_cell(sheet), value, metric->decimals);
    sheet_text(sheet, text_of(metric->unit));
    free(key);
}

static void write_tsv_count(struct sheet *sheet, struct text key, size_t count)
{
    sheet_text(sheet, key);
    buffer_add_unsigned(sheet_cell(sheet), count);
    sheet_cell(sheet);
}

static void write_tsv(struct sheet *sheet, const struct report *report, const struct totals *totals)
{
    const struct document *document = report->document;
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
        write_tsv_total(sheet, "", total->metric, total->value);
        if (total->is_compared)
            write_tsv_total(sheet, "base_", total->metric, total->base_value);
    }

    if (report_is_of_comparison(report)) {
        write_tsv_count(sheet, TEXT("runs"), comparison_runs(report->whole));
        write_tsv_count(sheet, TEXT("base_runs"), comparison_base_runs(report->whole));
    }
}

/* Moves a label and a value into the report, and empties them. */
static void write_line(const struct report *report, struct buffer *label, struct buffer *value)
{
    struct buffer *out = &report->output->buffer;
    report_start_row(report);
    report_cell_escaper(report)(out, buffer_text(label));
    report_end_cell(report);
    buffer_repeat(out, ' ', LABEL_WIDTH - MIN(label->count, LABEL_WIDTH - 1));
    report_cell_escaper(report)(out, buffer_text(value));
    report_end_cell(report);
    buffer_add_byte(out, '\n');
    label->count = value->count = 0;
}

static void add_amount(struct buffer *out, const struct metric *metric, int64_t value)
{
    amount_add(out, metric, value);
    buffer_add_string(out, " (");
    buffer_add_fixed(out, value, metric->decimals);
    buffer_printf(out, " %s)", metric->unit);
}

static void write_facts(const struct report *report, const struct document *document,
                        const char *prefix)
{
    struct buffer label = {0}, value = {0};
    for (size_t i = 0; i < document->facts.count; i++) {
        buffer_add_string(&label, prefix);
        fact_add_label(&label, &document->facts.at[i]);
        fact_add_value(&value, &document->facts.at[i]);
        write_line(report, &label, &value);
    }
    vec_free(&label);
    vec_free(&value);
}

static void write_text(const struct report *report, const struct totals *totals,
                       const char *estimate)
{
    report_title(report);
    buffer_add_string(&report->output->buffer, "\n\n");
    if (report->format == REPORT_MARKDOWN)
        buffer_add_string(&report->output->buffer, "| Fact | Value |\n");
    report_rule(report, "ll");

    write_facts(report, report->document, "");
    if (report->baseline)
        write_facts(report, report->baseline, "base ");

    struct buffer label = {0}, value = {0};
    for (const struct total *total = totals->at; total < totals->at + totals->count; total++) {
        buffer_printf(&label, "metric %s", total->metric->name);
        if (total->is_compared) {
            add_amount(&value, total->metric, total->base_value);
            buffer_add_string(&value, " -> ");
        }
        add_amount(&value, total->metric, total->value);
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
    if (report_is_for_people(report)) {
        write_text(report, &totals, shown ? shown->metrics.estimate : NULL);
        return;
    }
    struct sheet sheet;
    sheet_start(&sheet, report);
    if (shown)
        sheet_state_metric(&sheet, &shown->metrics.at[metric], profile_total(shown, metric),
                           shown->metrics.at[metric].accuracy == ACCURACY_EXACT);
    else if (sheet.is_incomplete)
        sheet_state_raw(&sheet, "exact", TEXT("false"));
    if (shown && shown->compared)
        sheet_state_base_total(&sheet, shown, metric);

    if (sheet.is_json)
        write_json(&sheet, report->document, &totals);
    else
        write_tsv(&sheet, report, &totals);
    sheet_finish(&sheet);
}
