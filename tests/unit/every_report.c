#include "tests/unit/every_report.h"

struct recipe plain_recipe(const struct session *session)
{
    const struct document *document = &session->document;
    return (struct recipe){.shows_census = document->heap.breakdown && !document->profile,
                           .census = NO_CENSUS,
                           .base_census = NO_CENSUS,
                           .compare = document->baseline || session->baseline_inputs.paths.count};
}

static void write_views(const struct report *report, struct profile *profile)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++) {
        struct rows *rows = rows_open(profile, view);
        const struct order order = order_default(rows, profile->metrics.preferred);
        report_rows(report, rows, profile->metrics.preferred, &order);
        rows_close(rows);
    }
}

static void write_tables(const struct report *report, const struct table_request *request)
{
    for (const struct table_kind *const *kind = table_kinds; *kind; kind++) {
        if (!(*kind)->is_in(request->document))
            continue;

        struct table table;
        table_make(&table, *kind, request);
        table_sort(&table);
        report_table(report, &table);
        table_free(&table);
    }
}

void write_every_report(struct report report, struct session *session,
                        const struct analysis *analysis)
{
    report.title = "sample";
    report.document = &session->document;
    report.baseline = analysis_baseline(analysis, session);
    report.whole = analysis->whole;
    report.escape = escape_plain;

    const metric_id metric = analysis->shown ? analysis->shown->metrics.preferred : 0;
    const struct table_request request = analysis_table_request(analysis, session, metric, 99);
    report_info(&report, analysis->shown, metric);
    write_tables(&report, &request);
    if (analysis->shown)
        write_views(&report, analysis->shown);
}
