/* Every sample gives the same reports after it has been packed, freed and unpacked. Under the
 * sanitizers, a pointer that the packing has missed fails this too. */
#include "document/pack.h"
#include "formats/registry.h"
#include "tests/unit/every_report.h"
#include "tests/unit/suites.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static void write_reports(struct session *session, struct output *output, enum report_format format)
{
    const struct recipe recipe = plain_recipe(session);
    struct analysis analysis = {0};
    struct error error = {0};
    assert_true(analysis_run(&analysis, session, &recipe, NULL, &error));

    write_every_report((struct report){.output = output, .format = format}, session, &analysis);
    analysis_free(&analysis);
}

static struct buffer all_reports(struct session *session)
{
    FILE *file = tmpfile();
    struct output output = {.descriptor = fileno(file)};
    write_reports(session, &output, REPORT_JSON);
    write_reports(session, &output, REPORT_TEXT);
    assert_true(output_finish(&output));

    struct buffer written = {0};
    assert_int_equal(pread(fileno(file), buffer_room(&written, output.written), output.written, 0),
                     output.written);
    written.count = output.written;
    fclose(file);
    return written;
}

/* No report shows the period, but an export to pprof writes it. */
static void expect_own_period(struct session *session)
{
    const struct profile *profile = session->document.profile;
    if (!profile || !profile->metrics.period.type)
        return;

    const struct sampling_period *period = &profile->metrics.period;
    assert_ptr_equal(period->type, functions_keep(&session->functions, text_of(period->type)));
    assert_ptr_equal(period->unit, functions_keep(&session->functions, text_of(period->unit)));
}

/* False for a file that is there to be refused. */
static bool check_sample(const char *path, const struct load_options *options)
{
    struct session loaded = {0};
    struct error error = {0};
    if (!load_file(path, options, &loaded.functions, &loaded.document, &error)) {
        error_clear(&error);
        session_free(&loaded);
        return false;
    }

    struct buffer packed = {0};
    document_pack(&packed, &loaded.document, &loaded.functions);
    struct buffer expected = all_reports(&loaded);
    session_free(&loaded);

    struct session unpacked = {0};
    document_receive(buffer_text(&packed), &unpacked.document, &unpacked.functions);
    vec_free(&packed);
    expect_own_period(&unpacked);

    struct buffer found = all_reports(&unpacked);
    if (!text_equal(buffer_text(&found), buffer_text(&expected)))
        fail_msg("%s has other reports once it has been packed", path);

    vec_free(&found);
    vec_free(&expected);
    session_free(&unpacked);
    return true;
}

static void every_sample_survives_packing(void **state)
{
    (void)state;
    const char *data = getenv("TEST_DATA");
    assert_non_null(data);
    char *program = string_printf("%s/programs/calls", data);
    const struct load_options options = {.executable = program};

    size_t checked = 0;
    for (const struct format *const *format = all_formats; *format; format++) {
        char *pattern = string_printf("%s/%s/*", data, (*format)->name);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            checked += check_sample(found.gl_pathv[i], &options);
        globfree(&found);
        free(pattern);
    }

    free(program);
    assert_true(checked > 40);
}

int pack_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sample_survives_packing)};
    return cmocka_run_group_tests_name("pack", tests, NULL, NULL);
}
