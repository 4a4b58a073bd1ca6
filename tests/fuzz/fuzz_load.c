/* A libFuzzer harness: loads the input, and takes what loads through selections, filters, a
 * comparison, every view and table, and every writer. scripts/fuzz runs it.
 * FUZZ_FORMAT names the reader (by default it is detected), and FUZZ_EXE a gmon.out's program. */
#include "formats/registry.h"
#include "model/check.h"
#include "report/report.h"
#include "session/export.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { ROWS_PER_REPORT = 50 };

static void read_views(const struct report *report, struct profile *profile)
{
    for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++) {
        struct rows *rows = rows_open(profile, view);
        const struct order order = order_default(rows, profile->metrics.preferred);
        report_rows(report, rows, profile->metrics.preferred, &order);
        rows_close(rows);
    }
}

static void read_tables(const struct report *report, const struct table_request *request)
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

static void write_export(const struct session *session, const struct analysis *analysis,
                         size_t choice)
{
    size_t count = 1;
    while (export_format_at(count))
        count++;

    const struct export_request request = {.path = "/dev/null",
                                           .format = export_format_at(choice % count),
                                           .metric = analysis->shown->metrics.preferred,
                                           .may_replace = true};
    struct error error = {0};
    export_analysis(session, analysis, &request, &error);
    error_clear(&error);
}

static void analyse(struct session *session, const struct recipe *recipe, size_t choice)
{
    struct analysis analysis = {0};
    struct error error = {0};
    if (!analysis_run(&analysis, session, recipe, NULL, &error)) {
        error_clear(&error);
        return;
    }

    struct output output = {.descriptor = open("/dev/null", O_WRONLY)};
    const struct report report = {.output = &output,
                                  .title = "fuzz",
                                  .document = &session->document,
                                  .escape = escape_plain,
                                  .limit = ROWS_PER_REPORT};
    const metric_id metric = analysis.shown ? analysis.shown->metrics.preferred : 0;
    const struct table_request request = analysis_table_request(&analysis, session, metric, 99);

    report_info(&report, analysis.shown, metric);
    read_tables(&report, &request);
    if (analysis.shown) {
        read_views(&report, analysis.shown);
        write_export(session, &analysis, choice);
    }

    output_finish(&output);
    close(output.descriptor);
    analysis_free(&analysis);
}

/* The input's size chooses the filters, so that the fuzzer gets to vary them. */
static void analyse_plain_and_filtered(struct session *session, size_t size)
{
    static const struct filter filters[] = {
        {FILTER_TIME, "20%..80%", false}, {FILTER_DURING, ".", false},
        {FILTER_THREAD, "[a-m1]", false}, {FILTER_BASE_TIME, "..50%", false},
        {FILTER_SPLIT, "thread", false},  {FILTER_FOCUS, "[a-f]", false},
        {FILTER_KEEP, "[g-p]", false},    {FILTER_DROP, "[x-z]", false},
        {FILTER_HIDE, "i", false},        {FILTER_FOLD_RECURSION, "", false},
        {FILTER_GROUP, "module", false},  {FILTER_GROUP, "origin", false},
    };
    const struct document *document = &session->document;
    struct recipe recipe = {.shows_census = document->heap.breakdown && !document->profile,
                            .census = NO_CENSUS,
                            .base_census = NO_CENSUS,
                            .compare = document->baseline != NULL};
    analyse(session, &recipe, size);

    recipe_add_filter(&recipe, filters[size % LENGTH(filters)]);
    recipe_add_filter(&recipe, filters[size / LENGTH(filters) % LENGTH(filters)]);
    analyse(session, &recipe, size + 1);
    vec_free(&recipe.filters);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("input", 0);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();

    struct session session = {
        .inputs.options = {.executable = getenv("FUZZ_EXE"), .format = getenv("FUZZ_FORMAT")}};
    vec_push(&session.inputs.paths, "fuzz");
    struct error error = {0};
    struct load load = {.name = "fuzz",
                        .options = &session.inputs.options,
                        .functions = &session.functions,
                        .document = &session.document,
                        .error = &error};

    if (load_descriptor(&load, descriptor))
        analyse_plain_and_filtered(&session, size);
    else if (strstr(error.message, PROFILE_NOT_VALID))
        abort();

    session_free(&session);
    vec_free(&session.inputs.paths);
    error_clear(&error);
    close(descriptor);
    return 0;
}
