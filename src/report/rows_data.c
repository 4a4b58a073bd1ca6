/* A view's rows for programs. */
#include "query/compare/noise.h"
#include "report/rows_report.h"
#include "report/sheet.h"

struct layout {
    metric_id metric;
    metric_id calls; /* NO_ID for no such column */
    bool depth, compared, cycles;
    bool inlined; /* some function of the session is */
    bool runs;    /* TSV has no other place for them */
};

static void write_heading(struct sheet *sheet, const struct rows *rows, const struct layout *layout)
{
    const struct profile *profile = rows->profile;
    const struct metric *metric = &profile->metrics.at[layout->metric];
    const bool exact = rows_accuracy(rows, layout->metric) == ACCURACY_EXACT;
    sheet_state_metric(sheet, metric, profile_total(profile, layout->metric), exact);
    if (!exact && rows_estimate_reason(rows))
        sheet_state_text(sheet, "estimate", text_of(rows_estimate_reason(rows)));
    if (layout->compared)
        sheet_state_base_total(sheet, profile, layout->metric);

    const struct {
        const char *key;
        bool present;
    } columns[] = {{"depth", layout->depth},
                   {"self", true},
                   {"total", true},
                   {"base_self", layout->compared},
                   {"base_total", layout->compared},
                   {"noise", layout->compared},
                   {"calls", layout->calls != NO_ID},
                   {"recursive_calls", layout->cycles},
                   {"cycle", layout->cycles},
                   {"cycle_total", layout->cycles},
                   {"functions", layout->compared},
                   {"margin", layout->compared},
                   {"runs", layout->runs},
                   {"base_runs", layout->runs},
                   {"inlined", layout->inlined}};
    sheet_function_columns(sheet);
    for (size_t i = 0; i < LENGTH(columns); i++)
        if (columns[i].present)
            sheet_column(sheet, columns[i].key);
}

static void write_cost(struct sheet *sheet, struct walk *walk, metric_id metric)
{
    const struct cost cost = rows_cost(walk->rows, walk->row, metric);
    const unsigned decimals = walk->rows->profile->metrics.at[metric].decimals;
    buffer_add_fixed(sheet_cell(sheet), cost.self, decimals);
    buffer_add_fixed(sheet_cell(sheet), cost.total, decimals);
}

static void write_recursion(struct sheet *sheet, const struct profile *profile,
                            function_id function, metric_id metric)
{
    const struct graph *graph = profile->graph;
    const struct vertex *vertex = &graph->vertices[map_get(&graph->vertex_of, function)];
    const uint32_t cycle = graph->components[vertex->component].cycle;
    buffer_add_integer(sheet_cell(sheet), vertex->recursive_calls);
    buffer_add_unsigned(sheet_cell(sheet), cycle);
    buffer_add_fixed(sheet_cell(sheet),
                     cycle ? graph->component_total[metric][vertex->component] : 0,
                     profile->metrics.at[metric].decimals);
}

static void write_row(struct sheet *sheet, struct walk *walk, const struct layout *layout)
{
    struct rows *rows = walk->rows;
    const function_id function = rows_function(rows, walk->row);
    sheet_function(sheet, rows->profile->functions, function);
    if (layout->depth)
        buffer_add_unsigned(sheet_cell(sheet), walk->depth);
    write_cost(sheet, walk, layout->metric);

    struct change change = {0};
    if (layout->compared) {
        change = noise_test_row(rows, walk->row, layout->metric, walk->order.field);
        write_cost(sheet, walk, profile_baseline(rows->profile, layout->metric));
        buffer_add_string(sheet_cell(sheet), change_is_noise(change) ? "true" : "false");
    }

    if (layout->calls != NO_ID)
        buffer_add_integer(sheet_cell(sheet), rows_cost(rows, walk->row, layout->calls).self);
    if (layout->cycles)
        write_recursion(sheet, rows->profile, function, layout->metric);
    if (layout->compared) {
        const uint32_t shared_by = function_at(rows->profile->functions, function)->shared_by;
        buffer_add_unsigned(sheet_cell(sheet), MAX(shared_by, 1));
        sheet_add_margin(sheet_cell(sheet), &rows->profile->metrics.at[layout->metric], change);
    }
    if (layout->runs) {
        buffer_add_unsigned(sheet_cell(sheet), comparison_runs(rows->profile));
        buffer_add_unsigned(sheet_cell(sheet), comparison_base_runs(rows->profile));
    }
    if (layout->inlined) {
        const unsigned flags = function_at(rows->profile->functions, function)->flags;
        buffer_add_string(sheet_cell(sheet), flags & FUNCTION_INLINED ? "true" : "false");
    }
}

static void write_data(const struct report *report, struct walk *walk, metric_id metric)
{
    const struct rows *rows = walk->rows;
    const struct profile *profile = rows->profile;
    const bool cycles = profile->graph && rows->view == VIEW_FLAT && !profile->compared;
    const bool calls = cycles || rows->view == VIEW_CALLERS || rows->view == VIEW_CALLEES;
    const struct layout layout = {metric,
                                  calls ? metrics_find_count(&profile->metrics) : NO_ID,
                                  view_has_depth(rows->view),
                                  profile->compared,
                                  cycles,
                                  functions_have_flag(profile->functions, FUNCTION_INLINED),
                                  profile->compared && report->format == REPORT_TSV};
    struct sheet sheet;
    sheet_start(&sheet, report);
    write_heading(&sheet, rows, &layout);
    while (report_has_room(report, sheet.rows) && walk_next(walk))
        write_row(&sheet, walk, &layout);
    sheet_finish(&sheet);

    if (walk->saw_depth_limit && report->remarks)
        warnings_add(report->remarks, "some %s", depth_limit_note);
}

void report_rows(const struct report *report, struct rows *rows, metric_id metric,
                 const struct order *order)
{
    struct threshold threshold = threshold_at(rows->profile, metric, order, report->min);
    threshold.only_growth = report->only_growth;

    struct walk walk;
    walk_start(&walk, rows, order, &threshold);
    if (report_is_for_people(report))
        rows_write_text(report, &walk, metric);
    else
        write_data(report, &walk, metric);
    walk_stop(&walk);
}
