/* Everything known about the selected row and the profile, unrounded. */
#include "base/arithmetic.h"
#include "report/report.h"
#include "session/command_line.h"
#include "ui/panes/panes.h"
#include "ui/state/state.h"
#include "ui/widgets/page.h"
#include "units/amount.h"

struct details_pane {
    struct page page;
    bool described;
    function_id function; /* whose records are described */
    uint32_t generation;
    struct buffer records;
};

struct writer {
    struct ui_state *ui;
    struct page *page;
    struct buffer line;
};

/* The rounded amount, and then every digit where that says more. */
static void add_exact(struct buffer *out, const struct metric *metric, int64_t value, int64_t whole)
{
    const bool is_tick = metric->nanoseconds && !unit_nanoseconds(text_of(metric->unit));
    amount_add(out, metric, value);
    if (is_tick || magnitude_of(value) >= 1000) {
        buffer_add_string(out, value < 0 && !metric->decimals ? " = -" : " = ");
        if (metric->decimals)
            buffer_add_fixed(out, value, metric->decimals);
        else
            amount_add_grouped(out, magnitude_of(value));
        if (metric->nanoseconds)
            buffer_printf(out, " %s", metric->nanoseconds == 1 ? "ns" : metric->unit);
    }
    if (whole) {
        buffer_add_string(out, " (");
        amount_add_share(out, value, whole);
        buffer_add_string(out, "%)");
    }
}

static void write_costs(struct writer *writer, struct rows *rows, row_id row)
{
    const struct profile *shown = rows->profile;
    for (metric_id id = 0; id < shown->metrics.count; id++) {
        const struct metric *metric = &shown->metrics.at[id];
        const struct cost cost = rows_cost(rows, row, id);
        const int64_t whole = profile_magnitude(writer->ui->analysis.whole, id);
        const bool is_before = id >= profile_metric_count(shown);
        buffer_add_string(&writer->line, is_before ? "before: " : "");
        buffer_add_string(&writer->line,
                          rows_accuracy(rows, is_before ? id - profile_metric_count(shown) : id) ==
                                  ACCURACY_EXACT
                              ? ""
                              : "~");
        add_exact(&writer->line, metric, cost.total, whole);
        if (metric->kind == METRIC_COST && rows->view != VIEW_INVERTED) {
            buffer_add_string(&writer->line, ", self ");
            add_exact(&writer->line, metric, cost.self, whole);
        }
        page_take(writer->page, metric->name, &writer->line);
    }
}

static void write_cycle(struct writer *writer, function_id function)
{
    const struct profile *shown = writer->ui->analysis.shown;
    if (!profile_cycle_of(shown, function))
        return;
    const uint32_t component =
        shown->graph->vertices[map_get(&shown->graph->vertex_of, function)].component;
    buffer_printf(&writer->line, "number %u, of %u functions; as a whole ",
                  profile_cycle_of(shown, function), shown->graph->components[component].size);
    add_exact(&writer->line, state_metric(writer->ui),
              shown->graph->component_total[writer->ui->metric][component],
              profile_magnitude(writer->ui->analysis.whole, writer->ui->metric));
    page_take(writer->page, "cycle", &writer->line);
}

/* The costs above it are those of the first frame alone. */
static void write_chain(struct writer *writer, struct outline *outline)
{
    const struct ui_state *ui = writer->ui;
    const struct chain chain = outline_chain(outline, vec_last(&outline->cursor));
    if (chain.length == 1)
        return;

    const struct text last =
        function_name(state_functions(ui), rows_function(outline->rows, chain.last));
    buffer_printf(&writer->line, "%u frames, down to %.*s; their self cost is ", chain.length,
                  TEXT_ARG(last));
    add_exact(&writer->line, state_metric(ui),
              chain_change(outline->rows, chain, ui->metric, FIELD_SELF).after,
              profile_magnitude(ui->analysis.whole, ui->metric));
    page_take(writer->page, "starts a chain", &writer->line);
}

static void write_function(struct writer *writer, function_id id)
{
    struct functions *functions = state_functions(writer->ui);
    const struct function *function = function_at(functions, id);
    struct outline *outline = state_current_outline(writer->ui);
    page_add(writer->page, "name", function_name(functions, id));
    const struct text reading = origins_readable_label(writer->ui->origins, id);
    if (!text_equal(reading, function_label(functions, id)))
        page_add(writer->page, "which is", reading);
    const struct text origin = origins_name(writer->ui->origins, id);
    if (!text_equal(origin, function_name(functions, id)))
        page_add(writer->page, "origin", origin);
    if (!text_equal(function->symbol, function_name(functions, id)))
        page_add(writer->page, "symbol", function->symbol);
    if (function->module.length && !(function->flags & FUNCTION_COST_CENTRE))
        page_add(writer->page, "module", function->module);
    if (function->location.length)
        page_add(writer->page, "location", function->location);
    if (outline)
        write_costs(writer, outline->rows, outline_row(outline));
    if (outline)
        write_chain(writer, outline);
    write_cycle(writer, id);
    if (outline && rows_estimate_reason(outline->rows))
        page_add(writer->page, "why ~", text_of(rows_estimate_reason(outline->rows)));
}

static void write_records(struct writer *writer, struct details_pane *pane, function_id function)
{
    struct ui_state *ui = writer->ui;
    if (!pane->described || pane->function != function || pane->generation != ui->generation) {
        pane->records.count = 0;
        records_describe(&pane->records, ui->session->document.records, state_functions(ui),
                         function);
        pane->described = true;
        pane->function = function;
        pane->generation = ui->generation;
    }
    for (struct text rest = buffer_text(&pane->records), line; text_take_line(&rest, &line);)
        page_add(writer->page, "", line);
}

static void write_profile(struct writer *writer)
{
    const struct ui_state *ui = writer->ui;
    const struct document *document = &ui->session->document;
    const struct profile *whole = ui->analysis.whole;
    command_line_add(&writer->line, ui->session, &ui->analysis, ui->metric);
    page_take(writer->page, "reproduce", &writer->line);
    page_heading(writer->page, "The profile");
    page_add(writer->page, "format", text_of(document->title));
    for (metric_id id = 0; whole && id < profile_metric_count(whole); id++) {
        add_exact(&writer->line, &whole->metrics.at[id], profile_total(whole, id), 0);
        page_take(writer->page, whole->metrics.at[id].name, &writer->line);
    }
    if (document->covers)
        page_add(writer->page, "the total", text_of(document->covers));
    struct buffer label = {0};
    for (size_t i = 0; i < document->facts.count; i++, label.count = 0) {
        fact_add_label(&label, &document->facts.at[i]);
        fact_add_value(&writer->line, &document->facts.at[i]);
        page_take(writer->page, buffer_string(&label), &writer->line);
    }
    vec_free(&label);
}

static void draw(struct ui_state *ui, void *state, struct area area, bool focused)
{
    struct details_pane *pane = state;
    struct writer writer = {ui, &pane->page, {0}};
    const function_id function = state_selection(ui);
    page_clear(&pane->page);
    if (function != NO_ID)
        write_function(&writer, function);
    if (function != NO_ID && ui->session->document.records)
        write_records(&writer, pane, function);
    write_profile(&writer);
    vec_free(&writer.line);
    page_draw(&pane->page, area, "Details", focused);
}

static void close_pane(void *state)
{
    page_free(state);
    vec_free(&((struct details_pane *)state)->records);
}

const struct widget details_pane = {.name = "Details",
                                    .outlives_growth = true,
                                    .hints = "? help,jk scroll,Tab view,q close",
                                    .state_size = sizeof(struct details_pane),
                                    .close = close_pane,
                                    .draw = draw,
                                    .act = page_pane_act};
