#include "cli/batch.h"
#include "session/safe_file.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

static void say(const char *message)
{
    struct output output = {.descriptor = STDERR_FILENO};
    buffer_add_string(&output.buffer, "proftui: ");
    escaper_for(STDERR_FILENO)(&output.buffer, text_of(message));
    buffer_add_byte(&output.buffer, '\n');
    output_finish(&output);
}

static void say_warnings(const struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->listed.count; i++)
        say(warnings->listed.at[i]);
    if (warnings->count > warnings->listed.count) {
        char *rest =
            string_printf("and %zu more warnings", warnings->count - warnings->listed.count);
        say(rest);
        free(rest);
    }
}

static enum exit_status run_batch(const struct settings *settings, struct session *session,
                                  struct error *error)
{
    if (!session_load(session, error))
        return EXIT_FAILED;
    struct plan plan;
    struct warnings warnings = {0};
    enum exit_status status = plan_make(&plan, settings, session, error);
    session_warnings(session, true, &warnings);
    warnings_append(&warnings, &plan.warnings);
    if (status == EXIT_DONE && warnings.count && settings->inputs.options.strict) {
        fail(error, "%s (fatal because of --strict)", warnings.listed.at[0]);
        status = EXIT_FAILED;
    } else {
        say_warnings(&warnings);
    }
    if (status == EXIT_DONE)
        status = batch_run(settings, session, &plan, error);
    warnings_free(&warnings);
    plan_free(&plan);
    return status;
}

static enum exit_status describe_program(const struct settings *settings)
{
    struct output output = {.descriptor = STDOUT_FILENO};
    if (settings->help)
        settings_add_help(&output.buffer);
    else
        buffer_add_string(&output.buffer, "proftui " PACKAGE_VERSION "\n");
    return output_finish(&output) ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct settings *settings, struct error *error)
{
    if (settings->help || settings->version)
        return describe_program(settings);
    struct session session = {.inputs = settings->inputs,
                              .baseline_inputs = settings->baseline_inputs};
    const enum exit_status status = run_batch(settings, &session, error);
    session_free(&session);
    return status;
}

int main(int count, char **arguments)
{
    /* Only the character set: numbers are read and written the same in every locale. */
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(safe_file_abandon);
    struct settings settings;
    struct error error = {0};
    const enum exit_status status =
        settings_parse(&settings, count, arguments, &error) ? run(&settings, &error) : EXIT_USAGE;
    if (error.message)
        say(error.message);
    error_clear(&error);
    settings_free(&settings);
    return (int)status;
}
