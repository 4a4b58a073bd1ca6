#include "cli/batch.h"

#include "session/export.h"

#include <errno.h>
#include <unistd.h>

/* An outline of every row is too long to read, but a program gets all of it. */
#define TEXT_OUTLINE_MIN 0.1

static bool refuse_function(struct functions *functions, const char *name, struct error *error)
{
    for (function_id id = 0; id < functions_count(functions); id++)
        if (text_find(function_name(functions, id), name) &&
            !text_is(function_name(functions, id), name))
            return fail(error, "there is no function '%s'; it takes a full name, such as '%.*s'",
                        name, TEXT_ARG(function_name(functions, id)));
    return fail(error, "there is no function '%s'; --report flat lists the full names", name);
}

static enum exit_status write_view(const struct settings *settings, const struct plan *plan,
                                   enum view view, struct report *report, struct error *error)
{
    struct profile *shown = plan->analysis.shown;
    if (!shown) {
        fail(error, "%s has no costs by function; try --report lifetimes", report->title);
        return EXIT_FAILED;
    }
    struct rows *rows = view == VIEW_CALLERS || view == VIEW_CALLEES
                            ? rows_open_neighbours(shown, view, text_of(settings->function))
                            : rows_open(shown, view);
    if (!rows) {
        refuse_function(shown->functions, settings->function, error);
        return EXIT_USAGE;
    }
    if (settings->min < 0 && report->format == REPORT_TEXT && view <= VIEW_INVERTED)
        report->min = TEXT_OUTLINE_MIN;
    struct order order = order_default(rows, plan->metric);
    if (plan_order(settings, shown, &order, error))
        report_rows(report, rows, plan->metric, &order);
    rows_close(rows);
    return error->message ? EXIT_USAGE : EXIT_DONE;
}

static enum exit_status write_heap(const struct settings *settings, const struct report *report,
                                   struct error *error)
{
    static const char *const keys[] = {"live", "change", "at_peak", "max", "name", "total", NULL};
    const struct recipe *recipe = &settings->recipe;
    const char *usual = keys[recipe->base_census == NO_CENSUS ? BAND_SIZE : BAND_CHANGE];
    const int key = settings_choose("sort", settings->sort ? settings->sort : usual, keys, error);
    if (error->message)
        return EXIT_USAGE;
    /* A band's total is its live size. */
    report_heap(report, recipe_census(recipe, &report->document->heap), recipe->base_census,
                (enum band_key)(key % BAND_KEY_COUNT), settings->reversed);
    return EXIT_DONE;
}

static enum exit_status write_hot(const struct settings *settings, const struct report *report,
                                  struct error *error)
{
    static const char *const keys[] = {"total", "max", "entry", "name", NULL};
    const int key =
        settings_choose("sort", settings->sort ? settings->sort : keys[HOT_TOTAL], keys, error);
    if (error->message)
        return EXIT_USAGE;
    report_hot(report, settings->cutoff, (enum hot_key)key, settings->reversed);
    return EXIT_DONE;
}

/* The reports that show a file's own tables, which filters and comparisons do not reach. */
static enum exit_status write_own_table(const struct settings *settings, enum report_kind kind,
                                        const struct report *report, struct error *error)
{
    const struct document *document = report->document;
    if (settings->recipe.filters.count || settings->baseline_inputs.paths.count) {
        fail(error,
             "this report shows the file's own table; for filters and --diff use --report flat");
        return EXIT_USAGE;
    }
    if (kind == KIND_HEAP && document->heap.breakdown)
        return write_heap(settings, report, error);
    if (kind == KIND_HOT && document->records)
        return write_hot(settings, report, error);
    if (kind == KIND_LIFETIMES && document->lifetimes.groups.count) {
        report_lifetimes(report);
        return EXIT_DONE;
    }
    fail(error, "%s holds no %s", report->title,
         kind == KIND_HEAP  ? "heap profile; GHC's +RTS -hc makes one"
         : kind == KIND_HOT ? "LLVM sample profile, which the hot list needs"
                            : "closure lifetimes");
    return EXIT_FAILED;
}

static enum exit_status write_report(const struct settings *settings, const struct session *session,
                                     const struct plan *plan, struct error *error)
{
    struct output output = {.descriptor = STDOUT_FILENO};
    struct report report = {.output = &output,
                            .format = settings->format,
                            .title = session_title(session),
                            .document = &session->document,
                            .baseline = analysis_baseline(&plan->analysis, session),
                            .escape = escaper_for(STDOUT_FILENO),
                            .limit = settings->limit,
                            .min = MAX(settings->min, 0)};
    const enum report_kind usual = plan->analysis.shown ? KIND_FLAT : KIND_LIFETIMES;
    const enum report_kind kind = settings->report == KIND_NONE ? usual : settings->report;
    enum exit_status status = EXIT_DONE;
    if (kind == KIND_INFO)
        report_info(&report, plan->analysis.shown, plan->metric);
    else if (kind < KIND_INFO)
        status = write_view(settings, plan, (enum view)kind, &report, error);
    else
        status = write_own_table(settings, kind, &report, error);
    /* A reader that has had enough, such as head, is not a failure. */
    if (output_finish(&output) || output.failure == EPIPE)
        return status;
    fail(error, "standard output: %s", strerror(output.failure));
    return EXIT_FAILED;
}

enum exit_status batch_run(const struct settings *settings, const struct session *session,
                           const struct plan *plan, struct error *error)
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
    return write_report(settings, session, plan, error);
}
