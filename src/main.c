#include "base/fatal.h"
#include "cli/batch.h"
#include "cli/describe.h"
#include "session/export.h"
#include "ui/actions.h"
#include "ui/ui.h"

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

static void remark_on_metrics(const struct format *format, const struct plan *plan)
{
    struct buffer omitted = {0};
    export_add_omitted_metrics(&omitted, &plan->analysis, format, plan->metric);
    if (omitted.count) {
        char *remark = string_printf("%s cannot hold every metric, so the export leaves out %s; "
                                     "pprof has them all",
                                     format->name, buffer_string(&omitted));
        say(remark);
        free(remark);
    }
    vec_free(&omitted);
}

static void remark_on_export(const struct settings *settings, const struct session *session,
                             const struct plan *plan)
{
    const struct analysis *analysis = &plan->analysis;
    const struct format *format = settings->export_format;
    if (!format)
        format = export_format_for(settings->export_path, session, analysis);

    /* Whoever names the one metric expects no other. */
    if (!format->writes_one_metric || !settings->metric)
        remark_on_metrics(format, plan);
    if (!export_omits_baseline(analysis, format))
        return;

    char *remark = string_printf(
        "%s cannot hold a comparison, so the export has only the new side%s; "
        "pprof, svg and text have both",
        format->name, comparison_runs(analysis->shown) > 1 ? ", with its files added up" : "");
    say(remark);
    free(remark);
}

/* The screen lists the warnings itself. */
static enum exit_status check_warnings(const struct settings *settings,
                                       const struct session *session, const struct plan *plan,
                                       bool on_screen, struct error *error)
{
    struct warnings warnings = {0};
    session_warnings(session, true, &warnings);
    warnings_append(&warnings, &plan->warnings);
    if (warnings.count && settings->inputs.options.strict)
        fail(error, "%s (fatal because of --strict)", warnings.listed.at[0]);
    else if (!on_screen)
        say_warnings(&warnings);
    warnings_free(&warnings);
    return error->message ? EXIT_FAILED : EXIT_DONE;
}

static enum exit_status run_browser(const struct settings *settings, struct session *session,
                                    struct plan *plan, const struct following *following,
                                    struct error *error)
{
    const struct profile *shown = plan->analysis.shown;
    struct order orders[VIEW_FLAT + 1] = {0};
    for (enum view view = VIEW_TREE; shown && view <= VIEW_FLAT; view++) {
        orders[view] = order_for_view(shown, view, plan->metric);
        if (!plan_order(settings, shown, &orders[view], error))
            return EXIT_USAGE;
    }
    browse(session, &(struct opening_state){.analysis = &plan->analysis,
                                            .metric = plan->metric,
                                            .orders = orders,
                                            .min = settings->min,
                                            .all_frames = settings->all_frames,
                                            .columns = settings->columns,
                                            .cutoff = settings->cutoff,
                                            .function = settings->function,
                                            .source_folder = settings->source,
                                            .warnings = &plan->warnings,
                                            .following = *following});
    return EXIT_DONE;
}

static enum exit_status run_batch(const struct settings *settings, struct session *session,
                                  const struct plan *plan, struct error *error)
{
    struct warnings remarks = {0};
    const enum exit_status status = batch_run(settings, session, plan, &remarks, error);
    say_warnings(&remarks);
    warnings_free(&remarks);
    return status;
}

static enum exit_status run_session(const struct settings *settings, struct session *session,
                                    struct error *error)
{
    const bool on_screen =
        !settings->wants_report && !settings->export_path && terminal_is_usable();
    if (settings->follow && !on_screen) {
        fail(error, "--follow needs the screen, so it takes a terminal and no report or export");
        return EXIT_USAGE;
    }

    struct following following = {0};
    if (settings->follow &&
        !(session_follow(session, error) && following_await_first(session, &following, error))) {
        terminal_stop();
        return EXIT_FAILED;
    }

    char *label = string_printf("Loading %s", session_title(session));
    struct plan plan = {0};
    if (on_screen)
        busy_begin(label, UNTIL_CANCELLED);
    enum exit_status status =
        session_load(session, error) ? plan_make(&plan, settings, session, error) : EXIT_FAILED;
    busy_end();
    free(label);
    if (status == EXIT_DONE)
        status = check_warnings(settings, session, &plan, on_screen, error);
    if (status == EXIT_DONE)
        status = on_screen ? run_browser(settings, session, &plan, &following, error)
                           : run_batch(settings, session, &plan, error);
    if ((status == EXIT_DONE || status == EXIT_REGRESSION) && settings->export_path)
        remark_on_export(settings, session, &plan);
    terminal_stop();
    plan_free(&plan);
    return status;
}

static void add_man_lists(struct buffer *out)
{
    describe_for_man(out);
    for (const struct binding *key = key_table.at; key < key_table.at + key_table.count; key++)
        describe_key_for_man(out, key->section, key->label, key->help);
}

static enum exit_status describe_program(const struct settings *settings)
{
    static void (*const generators[])(struct buffer * out) = {
        [GENERATE_BASH] = describe_for_bash,
        [GENERATE_ZSH] = describe_for_zsh,
        [GENERATE_FISH] = describe_for_fish,
        [GENERATE_MAN_LISTS] = add_man_lists,
    };

    struct output output = {.descriptor = STDOUT_FILENO};
    if (settings->help)
        describe_usage(&output.buffer);
    else if (settings->version)
        buffer_add_string(&output.buffer, "proftui " PACKAGE_VERSION "\n");
    else
        generators[settings->generate](&output.buffer);
    return output_finish(&output) ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct settings *settings, struct error *error)
{
    if (settings_ask_for_description(settings))
        return describe_program(settings);
    if (!settings_check_sides(settings, error))
        return settings_have_gate(settings) ? EXIT_FAILED : EXIT_USAGE;

    struct session session = {.inputs = settings->inputs,
                              .baseline_inputs = settings->baseline_inputs};
    const enum exit_status status = run_session(settings, &session, error);
    session_free(&session);
    return status;
}

int main(int count, char **arguments)
{
    /* Only the character set: numbers are read and written the same in every locale. */
    setlocale(LC_CTYPE, "");
    fatal_prepare();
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
