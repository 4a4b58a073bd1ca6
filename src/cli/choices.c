#include "cli/choices.h"

#include "cli/settings.h"
#include "formats/registry.h"
#include "query/filter/groups.h"
#include "session/export.h"

static const struct choice reports[KIND_TABLE] = {
    [KIND_TREE] = {"tree", "the call tree"},
    [KIND_INVERTED] = {"inverted", "each function's self cost, and under it who called it"},
    [KIND_FLAT] = {"flat", "a row for each function; the default"},
    [KIND_CALLERS] = {"callers", "the direct callers of --function"},
    [KIND_CALLEES] = {"callees", "the direct callees of --function"},
    [KIND_INFO] = {"info", "the file's header, and the total of each metric"},
};

static void add_names(choice_vec *choices, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vec_push(choices, (struct choice){.name = names[i]});
}

void choices_of_reports(choice_vec *choices)
{
    for (size_t i = 0; i < LENGTH(reports); i++)
        vec_push(choices, reports[i]);
    for (const struct table_kind *const *kind = table_kinds; *kind; kind++)
        vec_push(choices, (struct choice){(*kind)->name, (*kind)->help});
}

void choices_of_report_formats(choice_vec *choices)
{
    static const char *const names[] = {"text", "tsv", "json", "markdown"};
    add_names(choices, names, LENGTH(names));
}

void choices_of_groupings(choice_vec *choices)
{
    add_names(choices, grouping_names, GROUPING_COUNT);
}

void choices_of_generated(choice_vec *choices)
{
    static const char *const names[] = {"bash", "zsh", "fish", "man-lists"};
    add_names(choices, names, LENGTH(names));
}

void choices_of_input_formats(choice_vec *choices)
{
    for (const struct format *const *format = all_formats; *format; format++)
        if ((*format)->read)
            vec_push(choices, (struct choice){(*format)->name, (*format)->description});
}

void choices_of_export_formats(choice_vec *choices)
{
    for (size_t i = 0; export_format_at(i); i++) {
        const struct format *format = export_format_at(i);
        vec_push(choices, (struct choice){format->name, format->description});
    }
}

void choices_of_usual_metrics(choice_vec *choices)
{
    static const char *const names[] = {"time", "alloc", "entries", "calls", "samples", "live"};
    add_names(choices, names, LENGTH(names));
}

void choices_of_usual_sort_keys(choice_vec *choices)
{
    static const char *const names[] = {"total",  "self",   "name",  "module",
                                        "change", "before", "after", "ratio"};
    add_names(choices, names, LENGTH(names));
}

void choices_join(struct buffer *out, const choice_vec *choices, const char *separator,
                  const char *last_separator)
{
    for (size_t i = 0; i < choices->count; i++) {
        if (i > 0)
            buffer_add_string(out, i + 1 < choices->count ? separator : last_separator);
        buffer_add_string(out, choices->at[i].name);
    }
}

size_t choices_find(const choice_vec *choices, const char *option, const char *value,
                    struct error *error)
{
    for (size_t i = 0; i < choices->count; i++)
        if (strcmp(choices->at[i].name, value) == 0)
            return i;

    struct buffer names = {0};
    choices_join(&names, choices, ", ", " or ");
    fail(error, "--%s takes %s; not '%s'", option, buffer_string(&names), value);
    vec_free(&names);
    return 0;
}
