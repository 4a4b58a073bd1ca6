#include "cli/batch.h"

#include "query/samples/choose.h"
#include "session/export.h"
#include "session/function_choice.h"

#include <errno.h>
#include <unistd.h>

/* An outline of every row is too long to read, but a program gets all of it. */
#define TEXT_OUTLINE_MIN 0.1

/* How many rows explain a verdict, unless --limit says otherwise. */
enum { EXPLAINING_ROWS = 5 };

static struct rows *open_neighbours(const struct analysis *analysis, enum view view,
                                    const char *name, struct error *error)
{
    id_vec chosen = {0};
    struct rows *rows = NULL;
    if (function_choose(analysis, name, &chosen, error))
        rows = rows_open_neighbours(analysis->shown, view, chosen.at, chosen.count);
    vec_free(&chosen);
    return rows;
}

static enum exit_status write_view(const struct settings *settings, const struct plan *plan,
                                   enum view view, struct report *report, struct error *error)
{
    struct profile *shown = plan->analysis.shown;
    if (!shown) {
        const struct table_kind *table = table_kind_in(report->document);
        fail(error, "%s has no costs by function; try --report %s%s", report->title,
             table ? table->name : "info",
             report->document->runtime ? ". " HOW_TO_GET_A_PROFILE : "");
        return EXIT_FAILED;
    }
    struct rows *rows = view == VIEW_CALLERS || view == VIEW_CALLEES
                            ? open_neighbours(&plan->analysis, view, settings->function, error)
                            : rows_open(shown, view);
    if (!rows)
        return EXIT_USAGE;

    if (settings->min < 0 && report_is_for_people(report) && view <= VIEW_INVERTED)
        report->min = TEXT_OUTLINE_MIN;
    report->folds_chains = report->min > 0 && !settings->all_frames;
    struct order order = order_default(rows, plan->metric);
    if (plan_order(settings, shown, &order, error))
        report_rows(report, rows, plan->metric, &order);
    rows_close(rows);
    return error->message ? EXIT_USAGE : EXIT_DONE;
}

/* A table whose rows have only one order ignores --sort. */
static bool choose_order(const struct settings *settings, struct table *table, struct error *error)
{
    table->reversed = settings->reversed;
    if (!settings->sort || table->sorted_by == NO_COLUMN)
        return true;

    choice_vec keys = {0};
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].key)
            vec_push(&keys, (struct choice){.name = table->columns[i].key});
    choices_find(&keys, "sort", settings->sort, error);
    vec_free(&keys);

    table->sorted_by = table_find_column(table, settings->sort);
    return !error->message;
}

static bool keep_chosen_function(const struct settings *settings, const struct analysis *analysis,
                                 struct table *table, struct error *error)
{
    id_vec chosen = {0};
    const bool found = function_choose(analysis, settings->function, &chosen, error);
    table_keep_functions(table, &chosen);
    vec_free(&chosen);
    return found;
}

static enum exit_status write_table(const struct settings *settings, const struct table_kind *kind,
                                    const struct analysis *analysis,
                                    const struct table_request *request,
                                    const struct report *report, struct error *error)
{
    const bool has_analysis =
        settings->recipe.filters.count || settings->baseline_inputs.paths.count;
    const bool has_only_time = filters_choose_only_time(&settings->recipe.filters) &&
                               !settings->baseline_inputs.paths.count;
    if (kind->follows_time && !has_only_time) {
        fail(error, "this report takes --time and --during, but no other filter and no --diff");
        return EXIT_USAGE;
    }
    if (has_analysis && !kind->follows_analysis && !kind->follows_time) {
        fail(error,
             "this report shows the file's own table; for filters and --diff use --report flat");
        return EXIT_USAGE;
    }
    if (kind->needs_clock && report->document->runs) {
        fail(error, "--report %s: %s", kind->name, why_no_times(report->document));
        return EXIT_FAILED;
    }
    if (!kind->is_in(report->document)) {
        fail(error, "%s holds no %s", report->title, kind->needs);
        return EXIT_FAILED;
    }

    struct table table;
    table_make(&table, kind, request);
    if (choose_order(settings, &table, error)) {
        table_sort(&table);
        table_drop_small_rows(&table, report->min);
        const bool is_narrowed = settings->function && kind == &lines_table;
        if (!is_narrowed || keep_chosen_function(settings, analysis, &table, error))
            report_table(report, &table);
    }
    table_free(&table);
    return error->message ? EXIT_USAGE : EXIT_DONE;
}

static enum exit_status write_chosen_report(const struct settings *settings,
                                            struct session *session, const struct plan *plan,
                                            struct report *report, struct error *error)
{
    if (settings->report == KIND_INFO) {
        report_info(report, plan->analysis.shown, plan->metric);
        return EXIT_DONE;
    }

    /* The usual report is the flat one, or for a file without costs by function its own table. */
    const struct table_kind *table = settings->table;
    if (settings->report == KIND_NONE && !plan->analysis.shown)
        table = table_kind_in(&session->document);
    if (table) {
        const struct table_request request =
            analysis_table_request(&plan->analysis, session, plan->metric, settings->cutoff);
        return write_table(settings, table, &plan->analysis, &request, report, error);
    }

    const enum view view = settings->report == KIND_NONE ? VIEW_FLAT : (enum view)settings->report;
    return write_view(settings, plan, view, report, error);
}

static enum exit_status write_report(const struct settings *settings, struct session *session,
                                     const struct plan *plan, const struct verdict *verdict,
                                     struct warnings *remarks, struct error *error)
{
    struct output output = {.descriptor = STDOUT_FILENO};
    struct report report = {.output = &output,
                            .format = settings->format,
                            .title = session_title(session),
                            .document = &session->document,
                            .baseline = analysis_baseline(&plan->analysis, session),
                            .whole = plan->analysis.whole,
                            .escape = escaper_for(STDOUT_FILENO),
                            .limit = settings->limit,
                            .min = MAX(settings->min, 0),
                            .remarks = remarks,
                            .verdict = verdict};

    /* Whoever leaves the runtime out asks for shares of the rest, and the screen gives those. */
    if (filters_have(&plan->analysis.recipe.filters, FILTER_NO_RUNTIME))
        report.whole = plan->analysis.shown;
    if (settings->format == REPORT_MARKDOWN)
        report.escape = escape_markdown;
    if (verdict && settings->report == KIND_NONE) {
        report.only_growth = true;
        report.limit = settings->limit ? settings->limit : EXPLAINING_ROWS;
    }

    const enum exit_status status = write_chosen_report(settings, session, plan, &report, error);

    /* A reader that has had enough, such as head, is not a failure. */
    if (output_finish(&output) || output.failure == EPIPE)
        return status;
    fail(error, "standard output: %s", strerror(output.failure));
    return EXIT_FAILED;
}

static enum exit_status run_gate(const struct settings *settings, struct session *session,
                                 const struct plan *plan, struct warnings *remarks,
                                 struct error *error)
{
    const struct analysis *analysis = &plan->analysis;
    struct verdict verdict;
    if (!gate_judge(analysis->shown, analysis->whole, plan->metric, settings->fail_above, &verdict,
                    error))
        return EXIT_FAILED;

    const enum exit_status status = write_report(settings, session, plan, &verdict, remarks, error);
    if (status != EXIT_DONE || verdict.outcome != GATE_REGRESSION)
        return status;

    /* The report may have gone to a file, and the log must still say why the job failed. */
    struct buffer sentence = {0};
    verdict_add(&sentence, &verdict);
    fail(error, "%s", buffer_string(&sentence));
    vec_free(&sentence);
    return EXIT_REGRESSION;
}

enum exit_status batch_run(const struct settings *settings, struct session *session,
                           const struct plan *plan, struct warnings *remarks, struct error *error)
{
    if (settings->export_path) {
        const struct export_request request = {.path = settings->export_path,
                                               .format = settings->export_format,
                                               .metric = plan->metric,
                                               .may_replace = settings->force};
        if (!export_analysis(session, &plan->analysis, &request, error))
            return EXIT_FAILED;
        if (!settings->wants_report)
            return EXIT_DONE;
    }
    if (settings_have_gate(settings))
        return run_gate(settings, session, plan, remarks, error);
    return write_report(settings, session, plan, NULL, remarks, error);
}
