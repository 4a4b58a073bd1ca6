/* A libFuzzer harness: loads the input, and takes what loads through selections, filters, sums,
 * comparisons, every view and table, and every writer. scripts/fuzz runs it.
 * FUZZ_FORMAT names the reader (by default it is detected), and FUZZ_EXE a gmon.out's program. */
#include "formats/registry.h"
#include "model/check.h"
#include "session/export.h"
#include "tests/unit/every_report.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { ROWS_PER_REPORT = 50 };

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
                                  .format =
                                      (enum report_format)(choice / 3 % (REPORT_MARKDOWN + 1)),
                                  .limit = ROWS_PER_REPORT};
    write_every_report(report, session, &analysis);
    if (analysis.shown)
        write_export(session, &analysis, choice);

    output_finish(&output);
    close(output.descriptor);
    analysis_free(&analysis);
}

/* The input's size chooses the filters, so that the fuzzer gets to vary them. */
static void analyse_plain_and_filtered(struct session *session, size_t size)
{
    static const struct filter filters[] = {
        {FILTER_TIME, "20%..80%", false},  {FILTER_DURING, ".", false},
        {FILTER_THREAD, "[a-m1]", false},  {FILTER_BASE_TIME, "..50%", false},
        {FILTER_SPLIT, "thread", false},   {FILTER_FOCUS, "[a-f]", false},
        {FILTER_KEEP, "[g-p]", false},     {FILTER_DROP, "[x-z]", false},
        {FILTER_HIDE, "i", false},         {FILTER_FOLD_RECURSION, "", false},
        {FILTER_GROUP, "module", false},   {FILTER_GROUP, "origin", false},
        {FILTER_NO_RUNTIME, "", false},    {FILTER_FOLD_INLINED, "", false},
        {FILTER_LABEL, "thread=.", false},
    };
    struct recipe recipe = plain_recipe(session);
    analyse(session, &recipe, size);

    recipe_add_filter(&recipe, filters[size % LENGTH(filters)]);
    recipe_add_filter(&recipe, filters[size / LENGTH(filters) % LENGTH(filters)]);
    analyse(session, &recipe, size + 1);
    vec_free(&recipe.filters);
}

struct file {
    int descriptor;
    char *path;
};

static struct file file_make(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("input", 0);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    return (struct file){descriptor, string_printf("/dev/fd/%d", descriptor)};
}

static void file_free(struct file file)
{
    close(file.descriptor);
    free(file.path);
}

/* Most inputs stand alone, which is quickest. The other run is the same input, cut short. */
static void choose_files(struct session *session, const char *whole, const char *cut, size_t size)
{
    enum { COMPARED, SEVERAL_A_SIDE, CHOICE_COUNT = 7 };
    const size_t choice = size % CHOICE_COUNT;

    vec_push(&session->inputs.paths, whole);
    if (choice == COMPARED || choice == SEVERAL_A_SIDE)
        vec_push(&session->baseline_inputs.paths, cut);
    if (choice == SEVERAL_A_SIDE) {
        vec_push(&session->inputs.paths, cut);
        vec_push(&session->baseline_inputs.paths, cut);
    }
}

/* The fuzzer learns the words that are looked for, and a message may quote them from the input. */
static bool is_misread(const struct error *error, const uint8_t *bytes, size_t size)
{
    const struct text input = {(const char *)bytes, size};
    return strstr(error->message, PROFILE_NOT_VALID) && !text_find(input, PROFILE_NOT_VALID);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct file whole = file_make(bytes, size);
    const struct file cut = file_make(bytes, size - size / 8);
    const struct load_options options = {.executable = getenv("FUZZ_EXE"),
                                         .format = getenv("FUZZ_FORMAT")};
    struct session session = {.inputs.options = options, .baseline_inputs.options = options};
    choose_files(&session, whole.path, cut.path, size);

    struct error error = {0};
    if (session_load(&session, &error))
        analyse_plain_and_filtered(&session, size);
    else if (is_misread(&error, bytes, size))
        abort();

    session_free(&session);
    vec_free(&session.inputs.paths);
    vec_free(&session.baseline_inputs.paths);
    error_clear(&error);
    file_free(whole);
    file_free(cut);
    return 0;
}
