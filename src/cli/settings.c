#include "cli/settings.h"

#include "formats/registry.h"
#include "session/export.h"

#include <getopt.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum option_id {
    /* The filters' options come first, and are numbered by their enum filter_kind. */
    OPTION_REPORT = FILTER_THREAD + 1,
    OPTION_FORMAT,
    OPTION_METRIC,
    OPTION_SORT,
    OPTION_REVERSE,
    OPTION_LIMIT,
    OPTION_MIN,
    OPTION_FUNCTION,
    OPTION_DIFF,
    OPTION_EXPORT,
    OPTION_TO,
    OPTION_FORCE,
    OPTION_CENSUS,
    OPTION_BASE_CENSUS,
    OPTION_CUTOFF,
    OPTION_EXE,
    OPTION_BASE_EXE,
    OPTION_SOURCE,
    OPTION_INPUT_FORMAT,
    OPTION_STRICT,
    OPTION_HELP,
    OPTION_VERSION
};

/* Clear of the characters that getopt_long() returns. */
enum { FIRST_CODE = 256 };

static const struct option_row {
    int id;
    const char *name, *argument, *help;
    const char *section; /* the heading above it in the help */
} options[] = {
    {OPTION_REPORT, "report", "NAME",
     "print and exit: info, flat, tree, inverted, callers,\ncallees, hot, heap or lifetimes",
     "Reports"},
    {OPTION_FORMAT, "format", "F", "text (the default), tsv or json", NULL},
    {OPTION_METRIC, "metric", "M", "such as time, alloc or entries", NULL},
    {OPTION_SORT, "sort", "KEY",
     "total, self, name, module or a metric; with --diff\nalso change, before, after or ratio",
     NULL},
    {OPTION_REVERSE, "reverse", NULL, "turn the order round", NULL},
    {OPTION_LIMIT, "limit", "N", "at most N rows; 0 for all", NULL},
    {OPTION_MIN, "min", "PERCENT", "leave out smaller rows; 0 for none", NULL},
    {OPTION_FUNCTION, "function", "NAME", "whose callers or callees", NULL},
    {FILTER_SUBTREE, "subtree", "PATH", "make the row 'a > b > c' the root",
     "Filters, applied in the order given"},
    {FILTER_FOCUS, "focus", "PAT", "keep the stacks with a match, re-rooted at it", NULL},
    {FILTER_KEEP, "keep", "PAT", "keep whole stacks with a match", NULL},
    {FILTER_DROP, "drop", "PAT", "discard whole stacks with a match", NULL},
    {FILTER_HIDE, "hide", "PAT", "remove matching frames; their callers get their cost", NULL},
    {FILTER_HIDE_MODULE, "hide-module", "NAME", "the same for every frame of one module or library",
     NULL},
    {FILTER_FOLD_RECURSION, "fold-recursion", NULL,
     "cut a function that re-enters back to its first frame", NULL},
    {FILTER_GROUP, "group", "G", "merge by module, file or callee", NULL},
    {FILTER_THREAD, "thread", "PAT", "only the threads whose names match", NULL},
    {OPTION_DIFF, "diff", "BASE", "compare with the profile BASE", "Comparing and exporting"},
    {OPTION_EXPORT, "export", "FILE", "write what the filters leave; - is standard output", NULL},
    {OPTION_TO, "to", "F", "the format to export; by default from FILE's ending", NULL},
    {OPTION_FORCE, "force", NULL, "let the export replace an existing file", NULL},
    {OPTION_CENSUS, "census", "N", "which heap census, from 1; by default the peak", "Input"},
    {OPTION_BASE_CENSUS, "base-census", "N", "compare with this census of the same heap profile",
     NULL},
    {OPTION_CUTOFF, "cutoff", "PERCENT", "of LLVM's hot function list; by default 99", NULL},
    {OPTION_EXE, "exe", "FILE", "the executable that wrote a gmon.out", NULL},
    {OPTION_BASE_EXE, "base-exe", "FILE", "the one that wrote BASE, if it is another", NULL},
    {OPTION_SOURCE, "source", "DIR", "where the source files are", NULL},
    {OPTION_INPUT_FORMAT, "input-format", "F", "skip the detection of the format", NULL},
    {OPTION_STRICT, "strict", NULL, "make warnings fatal", NULL},
    {OPTION_HELP, "help", NULL, "print this help", "Other"},
    {OPTION_VERSION, "version", NULL, "print the version", NULL},
};

enum { HELP_COLUMN = 24, HELP_WIDTH = 79 };

static void add_word(struct buffer *out, const char *word, bool is_first)
{
    const char *line = text_find_last(buffer_text(out), '\n');
    const size_t column = line ? (size_t)(out->at + out->count - line) : 0;
    buffer_add_string(out, is_first ? "" : ",");
    buffer_printf(out, line && column + strlen(word) + 2 > HELP_WIDTH ? "\n  %s" : " %s", word);
}

static void add_readable_formats(struct buffer *out)
{
    size_t listed = 0;
    for (const struct format *const *format = all_formats; *format; format++)
        if ((*format)->read)
            add_word(out, (*format)->name, listed++ == 0);
}

static void add_writable_formats(struct buffer *out)
{
    for (size_t i = 0; export_format_at(i); i++)
        add_word(out, export_format_at(i)->name, i == 0);
}

static void add_option_help(struct buffer *out, const struct option_row *option)
{
    if (option->section)
        buffer_printf(out, "\n%s:\n", option->section);
    size_t start = out->count;
    buffer_printf(out, "  --%s %s", option->name, option->argument ? option->argument : "");
    for (struct text help = text_of(option->help), line; text_take_line(&help, &line);
         start = out->count) {
        buffer_repeat(out, ' ', HELP_COLUMN - (out->count - start));
        buffer_printf(out, "%.*s\n", TEXT_ARG(line));
    }
}

void settings_add_help(struct buffer *out)
{
    buffer_add_string(
        out, "Usage: proftui [OPTION]... FILE...\n"
             "       proftui [OPTION]... EXECUTABLE [gmon.out]...\n"
             "Browse a profile in the terminal; there, ? lists the keys. Several files are\n"
             "added up, and - is standard input. Without a terminal, print the flat report.\n");
    for (size_t i = 0; i < LENGTH(options); i++)
        add_option_help(out, &options[i]);
    buffer_add_string(
        out, "\nPAT is a PCRE2 regex on the full name, which ignores case unless it has a\n"
             "capital; or cc:MODULE.NAME, a filter as GHC's -fprof-callers takes it.\n\n"
             "Reads, also gzip- or zstd-compressed:");
    add_readable_formats(out);
    buffer_add_string(out, "\nExports:");
    add_writable_formats(out);
    buffer_add_byte(out, '\n');
}

static bool refuse_choice(const char *option, const char *value, struct buffer *choices,
                          struct error *error)
{
    fail(error, "--%s takes%s; not '%s'", option, buffer_string(choices), value);
    vec_free(choices);
    return false;
}

int settings_choose(const char *option, const char *value, const char *const *names,
                    struct error *error)
{
    struct buffer choices = {0};
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], value) == 0)
            return i;
    for (int i = 0; names[i]; i++)
        add_word(&choices, names[i], i == 0);
    return refuse_choice(option, value, &choices, error);
}

static const struct format *choose_format(const struct option_row *option, const char *value,
                                          struct error *error)
{
    const bool reading = option->id == OPTION_INPUT_FORMAT;
    const struct format *format = reading ? format_named(value) : export_format_named(value);
    if (format && (!reading || format->read))
        return format;
    struct buffer choices = {0};
    (reading ? add_readable_formats : add_writable_formats)(&choices);
    refuse_choice(option->name, value, &choices, error);
    return NULL;
}

static size_t whole_number(const char *option, const char *value, int64_t least,
                           struct error *error)
{
    int64_t number = least;
    if (!text_to_integer(text_of(value), &number) || number < least)
        fail(error, "--%s takes a whole number from %d up, not '%s'", option, (int)least, value);
    return (size_t)number;
}

static double percentage(const char *option, const char *value, struct error *error)
{
    struct text digits = text_of(value);
    double percent = 0;
    digits.length -= text_ends(digits, "%");
    if (!text_to_double(digits, &percent) || percent < 0 || percent > 100)
        fail(error, "--%s takes a percentage from 0 to 100, not '%s'", option, value);
    return percent;
}

static void apply_option(struct settings *settings, const struct option_row *option,
                         const char *value, struct error *error)
{
    static const char *const reports[] = {"tree", "inverted", "flat", "callers",   "callees",
                                          "info", "hot",      "heap", "lifetimes", NULL};
    static const char *const formats[] = {"text", "tsv", "json", NULL};
    const char *name = option->name;
    settings->wants_report |=
        option->id == OPTION_REPORT || option->id == OPTION_FORMAT || option->id == OPTION_LIMIT;
    switch (option->id) {
    case OPTION_REPORT:
        settings->report = (enum report_kind)settings_choose(name, value, reports, error);
        break;
    case OPTION_FORMAT:
        settings->format = (enum report_format)settings_choose(name, value, formats, error);
        break;
    case OPTION_METRIC:
        settings->metric = value;
        break;
    case OPTION_SORT:
        settings->sort = value;
        break;
    case OPTION_REVERSE:
        settings->reversed = true;
        break;
    case OPTION_LIMIT:
        settings->limit = whole_number(name, value, 0, error);
        break;
    case OPTION_MIN:
        settings->min = percentage(name, value, error);
        break;
    case OPTION_FUNCTION:
        settings->function = value;
        break;
    case OPTION_DIFF:
        vec_push(&settings->baseline_inputs.paths, value);
        break;
    case OPTION_EXPORT:
        settings->export_path = value;
        break;
    case OPTION_TO:
        settings->export_format = choose_format(option, value, error);
        break;
    case OPTION_FORCE:
        settings->force = true;
        break;
    case OPTION_CENSUS:
        settings->recipe.census = whole_number(name, value, 1, error) - 1;
        break;
    case OPTION_BASE_CENSUS:
        settings->recipe.base_census = whole_number(name, value, 1, error) - 1;
        break;
    case OPTION_CUTOFF:
        settings->cutoff = percentage(name, value, error);
        break;
    case OPTION_EXE:
        settings->inputs.options.executable = value;
        break;
    case OPTION_BASE_EXE:
        settings->baseline_inputs.options.executable = value;
        break;
    case OPTION_SOURCE:
        settings->source = value;
        break;
    case OPTION_INPUT_FORMAT:
        settings->inputs.options.format = choose_format(option, value, error) ? value : NULL;
        break;
    case OPTION_STRICT:
        settings->inputs.options.strict = true;
        break;
    case OPTION_HELP:
        settings->help = true;
        break;
    case OPTION_VERSION:
        settings->version = true;
        break;
    default:
        recipe_add_filter(&settings->recipe,
                          (struct filter){(enum filter_kind)option->id, value, false});
    }
}

static bool is_executable(const char *path)
{
    struct stat status;
    char magic[4] = "";
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool is_elf =
        fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "\177ELF", 4) == 0;
    fclose(file);
    return is_elf;
}

/* gprof's own order is the executable and then its profiles, by default ./gmon.out. */
static bool add_operands(struct settings *settings, int count, char **operands, struct error *error)
{
    struct inputs *inputs = &settings->inputs;
    for (int i = 0; i < count; i++) {
        if (!inputs->options.executable && is_executable(operands[i]))
            inputs->options.executable = operands[i];
        else
            vec_push(&inputs->paths, operands[i]);
    }
    if (inputs->paths.count == 0 && inputs->options.executable)
        vec_push(&inputs->paths, "gmon.out");
    if (inputs->paths.count == 0 && !isatty(STDIN_FILENO))
        vec_push(&inputs->paths, "-");
    const char *base_executable = settings->baseline_inputs.options.executable;
    settings->baseline_inputs.options = inputs->options;
    if (base_executable)
        settings->baseline_inputs.options.executable = base_executable;
    return inputs->paths.count > 0 ||
           fail(error, "name a profile to open, as in: proftui my-app.prof");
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

bool settings_parse(struct settings *settings, int count, char **arguments, struct error *error)
{
    *settings = (struct settings){.recipe = {.census = NO_CENSUS, .base_census = NO_CENSUS},
                                  .report = KIND_NONE,
                                  .min = -1,
                                  .cutoff = 99};
    struct option table[LENGTH(options) + 1] = {0};
    for (size_t i = 0; i < LENGTH(options); i++)
        table[i] =
            (struct option){options[i].name, options[i].argument ? required_argument : no_argument,
                            NULL, FIRST_CODE + (int)i};
    for (int code;
         !error->message && (code = getopt_long(count, arguments, ":h", table, NULL)) != -1;) {
        if (code >= FIRST_CODE)
            apply_option(settings, &options[code - FIRST_CODE], optarg ? optarg : "", error);
        else if (code == 'h')
            settings->help = true;
        else if (code == ':')
            fail(error, "%s needs a value", arguments[optind - 1]);
        else if (optopt > 0 && optopt < FIRST_CODE)
            fail(error, "unknown option -%c", optopt);
        else
            fail(error, "unknown or ambiguous option %s", arguments[optind - 1]);
    }
    if (error->message || settings->help || settings->version)
        return !error->message;
    return check_together(settings, error) &&
           add_operands(settings, count - optind, arguments + optind, error);
}

void settings_free(struct settings *settings)
{
    vec_free(&settings->inputs.paths);
    vec_free(&settings->baseline_inputs.paths);
    vec_free(&settings->recipe.filters);
}
