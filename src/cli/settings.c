#include "cli/settings.h"

#include "cli/nearby.h"
#include "cli/options.h"
#include "session/export.h"

#include <getopt.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* getopt_long() returns this plus an option's index, which is clear of all characters. */
enum { FIRST_CODE = 256 };

/* What it returns for an operand, when it is asked to keep them in their places. */
enum { OPERAND = 1 };

void settings_apply(struct settings *settings, const struct option_row *option, const char *value,
                    struct error *error)
{
    struct option_use use = {
        .option = option, .value = value, .settings = settings, .error = error};
    if (option->choices) {
        choice_vec choices = {0};
        option->choices(&choices);
        use.choice = choices_find(&choices, option->name, value, error);
        vec_free(&choices);
    }
    if (error->message)
        return;

    option->apply(&use);
    if (option->asks_for_report)
        settings->wants_report = true;
}

/* The option table as getopt_long() wants it, to be freed. */
static struct option *getopt_table(void)
{
    VEC(struct option) table = {0};
    vec_extend(&table, option_count + 1); /* a zeroed entry ends it */
    for (size_t i = 0; i < option_count; i++) {
        table.at[i].name = options[i].name;
        table.at[i].has_arg = options[i].argument ? required_argument : no_argument;
        table.at[i].val = FIRST_CODE + (int)i;
    }
    return table.at;
}

/* The operands go to the paths of the inputs, as they come. */
static bool read_options(struct settings *settings, int count, char **arguments,
                         struct error *error)
{
    struct option *table = getopt_table();
    while (!error->message) {
        const int code = getopt_long(count, arguments, "-:h", table, NULL);
        if (code == -1)
            break;

        if (code >= FIRST_CODE)
            settings_apply(settings, &options[code - FIRST_CODE], optarg ? optarg : "", error);
        else if (code == OPERAND)
            vec_push(&settings->inputs.paths, optarg);
        else if (code == 'h')
            settings->help = true;
        else if (code == ':')
            fail(error, "%s needs a value", arguments[optind - 1]);
        else if (optopt > 0 && optopt < FIRST_CODE)
            fail(error, "unknown option -%c", optopt);
        else
            fail(error, "unknown or ambiguous option %s", arguments[optind - 1]);
    }
    free(table);

    /* Whatever follows "--". */
    for (int i = optind; i < count; i++)
        vec_push(&settings->inputs.paths, arguments[i]);
    return !error->message;
}

static bool is_executable(const char *path)
{
    /* Reading from a pipe would take its first bytes away from the reader. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;

    FILE *file = fopen(path, "rb");
    if (!file)
        return false;

    char magic[4];
    const bool is_elf =
        fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "\177ELF", 4) == 0;
    fclose(file);
    return is_elf;
}

/* gprof's own order is the executable and then its profiles. */
static void take_executable(struct inputs *inputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < inputs->paths.count; i++) {
        const char *path = inputs->paths.at[i];
        if (!inputs->options.executable && is_executable(path))
            inputs->options.executable = path;
        else
            inputs->paths.at[kept++] = path;
    }
    inputs->paths.count = kept;
}

static bool add_default_input(struct inputs *inputs, struct error *error)
{
    if (inputs->paths.count > 0)
        return true;

    const char *path = "-";
    if (inputs->options.executable)
        path = "gmon.out";
    else if (isatty(STDIN_FILENO))
        path = nearby_profile();
    if (!path)
        return fail(error,
                    "there is no profile in this folder; name one, as in: proftui my-app.prof");

    vec_push(&inputs->paths, path);
    return true;
}

/* The baseline is read as the profile is, though --base-exe may give it another executable. */
static void share_load_options(struct settings *settings)
{
    const char *base_executable = settings->baseline_inputs.options.executable;
    settings->baseline_inputs.options = settings->inputs.options;
    if (base_executable)
        settings->baseline_inputs.options.executable = base_executable;
}

static bool check_together(const struct settings *settings, struct error *error)
{
    for (size_t i = 0; i < settings->recipe.filters.count; i++)
        filter_check(&settings->recipe.filters.at[i], error);
    if ((settings->report == KIND_CALLERS || settings->report == KIND_CALLEES) &&
        !settings->function)
        fail(error, "this report needs --function NAME");
    if (settings->export_format && !settings->export_path)
        fail(error, "--to needs --export FILE");
    if (settings->export_path && !settings->export_format)
        export_check_ending(settings->export_path, "give the format with --to", error);
    return !error->message;
}

bool settings_ask_for_description(const struct settings *settings)
{
    return settings->help || settings->version || settings->generate != GENERATE_NOTHING;
}

bool settings_parse(struct settings *settings, int count, char **arguments, struct error *error)
{
    *settings = (struct settings){.recipe = {.census = NO_CENSUS, .base_census = NO_CENSUS},
                                  .report = KIND_NONE,
                                  .min = -1,
                                  .cutoff = 99,
                                  .fail_above = -1,
                                  .generate = GENERATE_NOTHING};
    if (!read_options(settings, count, arguments, error))
        return false;
    if (settings_ask_for_description(settings))
        return true;

    if (!check_together(settings, error))
        return false;

    take_executable(&settings->inputs);
    if (settings->has_vs) {
        take_executable(&settings->baseline_inputs);
        if (!settings->inputs.options.executable)
            settings->inputs.options.executable = settings->baseline_inputs.options.executable;
    } else if (!add_default_input(&settings->inputs, error)) {
        return false;
    }

    share_load_options(settings);
    return true;
}

bool settings_check_sides(const struct settings *settings, struct error *error)
{
    if (settings->has_vs && settings->baseline_inputs.paths.count == 0)
        return fail(error, "--vs has no files before it");
    return settings->inputs.paths.count > 0 || fail(error, "--vs has no files after it");
}

void settings_free(struct settings *settings)
{
    vec_free(&settings->inputs.paths);
    vec_free(&settings->baseline_inputs.paths);
    vec_free(&settings->recipe.filters);
}
