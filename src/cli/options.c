#include "cli/options.h"

#include "session/export.h"

#include <math.h>

static void *field_of(const struct option_use *use)
{
    return (char *)use->settings + use->option->field;
}

static size_t whole_number(const struct option_use *use, int least)
{
    int64_t number = least;
    if (!text_to_integer(text_of(use->value), &number) || number < least)
        fail(use->error, "--%s takes a whole number from %d up, not '%s'", use->option->name, least,
             use->value);
    return (size_t)number;
}

static void set_flag(const struct option_use *use)
{
    bool *flag = field_of(use);
    *flag = true;
}

static void set_string(const struct option_use *use)
{
    const char **string = field_of(use);
    *string = use->value;
}

static void set_count(const struct option_use *use)
{
    size_t *count = field_of(use);
    *count = whole_number(use, 0);
}

/* Negative unless the value is a percentage. */
static double percentage(const struct option_use *use)
{
    struct text digits = text_of(use->value);
    if (text_ends(digits, "%"))
        digits.length--;

    double percent;
    return text_to_double(digits, &percent) && isfinite(percent) ? percent : -1;
}

static void set_percentage(const struct option_use *use)
{
    double *percent = field_of(use);
    *percent = percentage(use);
    if (*percent < 0 || *percent > 100)
        fail(use->error, "--%s takes a percentage from 0 to 100, not '%s'", use->option->name,
             use->value);
}

static void set_gate(const struct option_use *use)
{
    use->settings->fail_above = percentage(use);
    use->settings->inputs.options.strict = true;
    if (use->settings->fail_above < 0)
        fail(use->error, "--fail-above takes a percentage from 0 up, not '%s'", use->value);
}

/* The files that were named so far turn out to be the baseline. */
static void start_new_side(const struct option_use *use)
{
    struct settings *settings = use->settings;
    if (settings->has_vs)
        fail(use->error, "--vs stands once, between the old files and the new");
    settings->has_vs = true;

    for (size_t i = 0; i < settings->inputs.paths.count; i++)
        vec_push(&settings->baseline_inputs.paths, settings->inputs.paths.at[i]);
    settings->inputs.paths.count = 0;
}

/* People count censuses from 1, and the program from 0. */
static void set_census(const struct option_use *use)
{
    use->settings->recipe.census = whole_number(use, 1) - 1;
}

static void set_base_census(const struct option_use *use)
{
    use->settings->recipe.base_census = whole_number(use, 1) - 1;
}

static void set_report(const struct option_use *use)
{
    const bool is_table = use->choice >= KIND_TABLE;
    use->settings->report = is_table ? KIND_TABLE : (enum report_kind)use->choice;
    use->settings->table = is_table ? table_kinds[use->choice - KIND_TABLE] : NULL;
}

static void set_report_format(const struct option_use *use)
{
    use->settings->format = (enum report_format)use->choice;
}

static void set_export_format(const struct option_use *use)
{
    use->settings->export_format = export_format_at(use->choice);
}

static void set_generated(const struct option_use *use)
{
    use->settings->generate = (enum generated)use->choice;
}

static void add_baseline(const struct option_use *use)
{
    vec_push(&use->settings->baseline_inputs.paths, use->value);
}

static void add_filter(const struct option_use *use)
{
    const struct filter filter = {.kind = use->option->filter, .argument = use->value};
    recipe_add_filter(&use->settings->recipe, filter);
}

// clang-format off
/* The option sets one member of the settings, whose type says how the value is read. */
#define SETS(member)                                   \
    .apply = _Generic(((struct settings *)0)->member,  \
                      bool: set_flag,                  \
                      const char *: set_string,        \
                      size_t: set_count,               \
                      double: set_percentage),         \
    CHANGES(member)

/* The screen's ":" prompt goes by the member, too. */
#define CHANGES(member) .field = offsetof(struct settings, member)

#define FILTERS(kind) .apply = add_filter, CHANGES(recipe.filters), .filter = (kind), .repeats = true

const struct option_row options[] = {
    {"report", "NAME", "print a report and exit:", .section = "Reports",
     .apply = set_report, .choices = choices_of_reports, .asks_for_report = true},
    {"format", "F", "the report's format, by default text:",
     .apply = set_report_format, .choices = choices_of_report_formats, .asks_for_report = true},
    {"metric", "M", "what to measure by, such as time, alloc or entries",
     SETS(metric), .suggestions = choices_of_usual_metrics,
     .details = "A wrong name lists the ones that the profile has."},
    {"sort", "KEY", "order by total, self, name, module or a metric; with --diff also by change, "
                    "before, after or ratio",
     SETS(sort), .suggestions = choices_of_usual_sort_keys,
     .details = "A report of the file's own table, such as heap or hot, sorts by its columns."},
    {"reverse", NULL, "turn the order round", SETS(reversed)},
    {"limit", "N", "at most N rows; 0, the default, is all", SETS(limit), .asks_for_report = true},
    {"min", "PERCENT", "leave out smaller rows; 0 for none", SETS(min),
     .details = "Trees in text have a default of 0.1, and other reports of 0."},
    {"all-frames", NULL, "give every frame of a tree its own row", SETS(all_frames),
     .details = "Otherwise frames that only pass their cost on share one, on the screen and in text. "
                "TSV, JSON and a text report with --min 0 always have every frame."},
    {"function", "NAME", "the function to select, or whose callers, callees or lines to report", SETS(function),
     .details = "The end of a name will do if only one has it, as parse does for shop::parse(int)."},
    {"columns", "LIST", "the screen's columns, such as amount,bar,self,alloc", SETS(columns),
     .details = "They follow the first, which always stays. Any metric's name is a column."},

    {"subtree", "PATH", "make the row 'a > b > c' the root", FILTERS(FILTER_SUBTREE),
     .section = "Filters, applied in the order given",
     .details = "The path is of full names, and starts at a top row of the tree."},
    {"focus", "PAT", "keep the stacks with a match, re-rooted at it", FILTERS(FILTER_FOCUS),
     .details = "Each starts at its outermost match."},
    {"keep", "PAT", "keep whole stacks with a match", FILTERS(FILTER_KEEP)},
    {"drop", "PAT", "discard whole stacks with a match", FILTERS(FILTER_DROP)},
    {"hide", "PAT", "remove matching frames; their callers get their cost", FILTERS(FILTER_HIDE),
     .details = "The total stays as it was."},
    {"hide-module", "NAME", "hide every frame of one module or library",
     FILTERS(FILTER_HIDE_MODULE)},
    {"fold-recursion", NULL, "cut a function that re-enters back to its first frame",
     FILTERS(FILTER_FOLD_RECURSION), .details = "The stack a;b;a;c becomes a;c."},
    {"fold-inlined", NULL, "give the cost of inlined functions to the real ones",
     FILTERS(FILTER_FOLD_INLINED), .details = "The rows are then those of perf report."},
    {"no-runtime", NULL, "leave out the runtime's own rows, such as GC and idle time",
     FILTERS(FILTER_NO_RUNTIME),
     .details = "They are GHC's built-in cost centres, V8's (idle), (program) and (garbage collector), "
                "and Go's background collector."},
    {"group", "G", "merge frames by:", FILTERS(FILTER_GROUP), .choices = choices_of_groupings,
     .details = "In native code a module is a library. A callee is that of GHC's call-site cost "
                "centres."},

    {"time", "A..B", "only the samples from A up to B, as in 1.5s..2s, ..500ms or 25%..",
     FILTERS(FILTER_TIME), .section = "Choosing samples, which comes before the filters",
     .details = "The units are ns, us, ms, s and %. An eventlog has its own clock, and the other "
                "formats start at their first sample."},
    {"during", "PAT", "only the time inside the spans whose names match", FILTERS(FILTER_DURING)},
    {"label", "KEY=PAT", "only the samples with a matching label", FILTERS(FILTER_LABEL),
     .details = "Keys include thread, process, capability and pprof's own. If there are several, "
                "all must hold."},
    {"thread", "PAT", "only the threads whose names match", FILTERS(FILTER_THREAD),
     .details = "In an eventlog it also matches capabilities, as in 'capability 1'."},
    {"split", "KEY", "one top row for each value of a label, such as thread",
     FILTERS(FILTER_SPLIT)},
    {"base-time", "A..B", "compare with this part of the same run", FILTERS(FILTER_BASE_TIME),
     .details = "With --diff, it is that part of the baseline."},
    {"base-during", "PAT", "compare with these spans of the same run", FILTERS(FILTER_BASE_DURING)},

    {"diff", "BASE", "compare with the profile BASE", .section = "Comparing and exporting",
     .apply = add_baseline, CHANGES(baseline_inputs.paths), .value_kind = VALUE_FILE, .repeats = true,
     .details = "Each side is the mean of its files, and filters apply to both."},
    {"vs", NULL, "compare the files after it with those before it", .apply = start_new_side,
     .details = "With several runs a side, noise is judged by their spread."},
    {"scale", NULL, "scale the baseline to the new total, to compare shapes", SETS(recipe.scale)},
    {"fail-above", "PERCENT", "exit with 3 if the total grew by more than this and than noise",
     .apply = set_gate, .asks_for_report = true,
     .details = "It judges what the filters leave of the chosen metric, and implies --strict."},
    {"export", "FILE", "write what the filters leave; - is standard output",
     SETS(export_path), .value_kind = VALUE_FILE,
     .details = "The file is written whole or not at all, and never over an input."},
    {"to", "F", "the format to export; by default from FILE's ending",
     .apply = set_export_format, .choices = choices_of_export_formats,
     .details = "An unknown ending is refused. With none, it is ghc-json for GHC's time and "
                "allocation profiles and pprof for all others."},
    {"force", NULL, "let the export replace an existing file", SETS(force),
     .details = "An export that holds no cost replaces nothing."},

    {"census", "N", "which heap census, from 1; by default the peak", .section = "Input",
     .apply = set_census, CHANGES(recipe.census)},
    {"base-census", "N", "compare with this census of the same heap profile",
     .apply = set_base_census, CHANGES(recipe.base_census)},
    {"cutoff", "PERCENT", "the cutoff of LLVM's hot function list; by default 99", SETS(cutoff)},
    {"exe", "FILE", "the executable that wrote a gmon.out",
     SETS(inputs.options.executable), .value_kind = VALUE_FILE},
    {"base-exe", "FILE", "the executable that wrote BASE, if it is another",
     SETS(baseline_inputs.options.executable), .value_kind = VALUE_FILE},
    {"symfs", "DIR", "the root of the machine that recorded a perf.data", SETS(inputs.options.symfs),
     .value_kind = VALUE_FOLDER,
     .details = "Programs, libraries, debug files and JIT maps are looked for under it."},
    {"source", "DIR", "where the source files are", SETS(source), .value_kind = VALUE_FOLDER,
     .details = "They are also looked for beside the profile and under the working directory."},
    {"input-format", "F", "skip the detection of the format",
     SETS(inputs.options.format), .choices = choices_of_input_formats},
    {"follow", NULL, "keep reading a file or pipe that grows, and reload a replaced file",
     SETS(follow), .details = "The screen is updated about once a second."},
    {"strict", NULL, "make warnings fatal", SETS(inputs.options.strict),
     .details = "Otherwise a damaged file opens with all that can be trusted, and a warning says "
                "what is lost."},

    {"help", NULL, "print a summary of the options", SETS(help), .section = "Other"},
    {"version", NULL, "print the version", SETS(version)},
    {"generate", "WHAT", "print a shell's completions, or the man page's lists:",
     .apply = set_generated, .choices = choices_of_generated},
};
// clang-format on

const size_t option_count = LENGTH(options);

void option_add_help(struct buffer *out, const struct option_row *option)
{
    buffer_add_string(out, option->help);
    if (!text_ends(text_of(option->help), ":"))
        return;

    choice_vec choices = {0};
    option->choices(&choices);
    buffer_add_byte(out, ' ');
    choices_join(out, &choices, ", ", " or ");
    vec_free(&choices);
}
