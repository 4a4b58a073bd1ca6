#include "report/sheet.h"

#include "query/compare/noise.h"

static void state_comparison(struct sheet *sheet, const struct profile *comparison)
{
    sheet_state_unsigned(sheet, "runs", comparison_runs(comparison));
    sheet_state_unsigned(sheet, "base_runs", comparison_base_runs(comparison));
    if (comparison_is_scaled(comparison))
        sheet_state_raw(sheet, "scaled", TEXT("true"));
}

static void state_verdict(struct sheet *sheet, const struct verdict *verdict)
{
    struct buffer sentence = {0};
    verdict_add(&sentence, verdict);
    sheet_state_raw(sheet, "regression",
                    verdict->outcome == GATE_REGRESSION ? TEXT("true") : TEXT("false"));
    sheet_state_text(sheet, "verdict", buffer_text(&sentence));
    vec_free(&sentence);
}

void sheet_start(struct sheet *sheet, const struct report *report)
{
    *sheet = (struct sheet){.out = &report->output->buffer,
                            .is_json = report->format == REPORT_JSON,
                            .is_incomplete = report_is_incomplete(report)};
    if (sheet->is_json)
        buffer_printf(sheet->out, "{\"format\": \"%s\"", report->document->format);
    if (report_is_of_comparison(report))
        state_comparison(sheet, report->whole);
    if (report->verdict)
        state_verdict(sheet, report->verdict);
}

static struct buffer *fresh_scratch(struct sheet *sheet)
{
    sheet->scratch.count = 0;
    return &sheet->scratch;
}

void sheet_state_raw(struct sheet *sheet, const char *key, struct text json)
{
    if (!sheet->is_json)
        return;
    buffer_printf(sheet->out, ", \"%s\": ", key);
    buffer_add(sheet->out, json);
}

void sheet_state_text(struct sheet *sheet, const char *key, struct text value)
{
    escape_json(fresh_scratch(sheet), value);
    sheet_state_raw(sheet, key, buffer_text(&sheet->scratch));
}

void sheet_state_unsigned(struct sheet *sheet, const char *key, uint64_t value)
{
    buffer_add_unsigned(fresh_scratch(sheet), value);
    sheet_state_raw(sheet, key, buffer_text(&sheet->scratch));
}

void sheet_state_cost(struct sheet *sheet, const char *key, const struct metric *metric,
                      int64_t value)
{
    buffer_add_fixed(fresh_scratch(sheet), value, metric->decimals);
    sheet_state_raw(sheet, key, buffer_text(&sheet->scratch));
}

void sheet_state_metric(struct sheet *sheet, const struct metric *metric, int64_t total, bool exact)
{
    sheet_state_text(sheet, "metric", text_of(metric->name));
    sheet_state_text(sheet, "unit", text_of(metric->unit));
    if (metric->nanoseconds)
        sheet_state_unsigned(sheet, "unit_nanoseconds", (uint64_t)metric->nanoseconds);
    sheet_state_cost(sheet, "total", metric, total);
    sheet_state_raw(sheet, "exact", exact && !sheet->is_incomplete ? TEXT("true") : TEXT("false"));
    if (sheet->is_incomplete)
        sheet_state_raw(sheet, "incomplete", TEXT("true"));
}

void sheet_add_margin(struct buffer *out, const struct metric *metric, struct change change)
{
    buffer_printf(out, "%.6g", change.margin / (double)power_of_ten(metric->decimals));
}

void sheet_state_base_total(struct sheet *sheet, const struct profile *comparison, metric_id id)
{
    const struct metric *metric = &comparison->metrics.at[id];
    const struct change total = noise_test_total(comparison, id);
    sheet_state_cost(sheet, "base_total", metric, total.before);

    sheet_add_margin(fresh_scratch(sheet), metric, total);
    sheet_state_raw(sheet, "margin", buffer_text(&sheet->scratch));
    sheet_state_raw(sheet, "noise", change_is_noise(total) ? TEXT("true") : TEXT("false"));

    const bool has_spread = sides_have_spread(comparison->sides);
    sheet_state_text(sheet, "noise_from", has_spread ? TEXT("runs") : TEXT("sampling"));
    if (!has_spread)
        sheet_state_raw(sheet, "noise_is_lower_bound", TEXT("true"));
}

/* A row's first prefix also ends the line before it, be that the header or another row. */
void sheet_column(struct sheet *sheet, const char *key)
{
    const bool is_first = sheet->prefixes.count == 0;
    if (sheet->is_json) {
        buffer_add_string(sheet->out, is_first ? ",\n\"rows\": [" : "");
        buffer_printf(fresh_scratch(sheet), is_first ? "},\n{\"%s\": " : ", \"%s\": ", key);
    } else {
        buffer_printf(sheet->out, is_first ? "%s" : "\t%s", key);
        buffer_add_byte(fresh_scratch(sheet), is_first ? '\n' : '\t');
    }
    vec_push(&sheet->prefixes, arena_keep(&sheet->arena, buffer_text(&sheet->scratch)));
}

void sheet_function_columns(struct sheet *sheet)
{
    sheet_column(sheet, "name");
    sheet_column(sheet, "module");
    sheet_column(sheet, "location");
}

static void advance(struct sheet *sheet, size_t columns)
{
    sheet->column += columns;
    if (sheet->column == sheet->prefixes.count) {
        sheet->column = 0;
        sheet->rows++;
    }
}

struct buffer *sheet_cell(struct sheet *sheet)
{
    const bool opens_rows = sheet->is_json && sheet->rows == 0 && sheet->column == 0;
    buffer_add(sheet->out,
               text_after(sheet->prefixes.at[sheet->column], opens_rows ? strlen("},") : 0));
    advance(sheet, 1);
    return sheet->out;
}

static escaper *escaper_of(const struct sheet *sheet)
{
    return sheet->is_json ? escape_json : escape_tsv;
}

void sheet_text(struct sheet *sheet, struct text text)
{
    escaper_of(sheet)(sheet_cell(sheet), text);
}

static struct text escape_function(struct sheet *sheet, struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    const struct text name = function_name(functions, id);
    struct buffer *cells = fresh_scratch(sheet);
    escaper_of(sheet)(cells, name);
    if (sheet->is_json && !text_equal(name, function->symbol)) {
        buffer_add_string(cells, ", \"symbol\": ");
        escape_json(cells, function->symbol);
    }
    buffer_add(cells, sheet->prefixes.at[1]);
    escaper_of(sheet)(cells, function->module);
    buffer_add(cells, sheet->prefixes.at[2]);
    escaper_of(sheet)(cells, function->location);
    return arena_keep(&sheet->arena, buffer_text(cells));
}

void sheet_function(struct sheet *sheet, struct functions *functions, function_id function)
{
    if (function >= sheet->functions.count)
        vec_extend(&sheet->functions, functions_count(functions));
    if (!sheet->functions.at[function].at)
        sheet->functions.at[function] = escape_function(sheet, functions, function);
    buffer_add(sheet_cell(sheet), sheet->functions.at[function]);
    advance(sheet, 2);
}

void sheet_finish(struct sheet *sheet)
{
    if (sheet->is_json)
        buffer_add_string(sheet->out, sheet->rows ? "}]}" : sheet->prefixes.count ? "]}" : "}");
    buffer_add_byte(sheet->out, '\n');
    vec_free(&sheet->prefixes);
    vec_free(&sheet->functions);
    vec_free(&sheet->scratch);
    arena_free(&sheet->arena);
}
