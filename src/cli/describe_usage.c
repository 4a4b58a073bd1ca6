/* What --help prints. */
#include "cli/describe.h"
#include "cli/options.h"

enum { HELP_COLUMN = 24, LIST_INDENT = 2, WIDTH = 79 };

static size_t current_column(const struct buffer *out)
{
    const char *line_end = text_find_last(buffer_text(out), '\n');
    return line_end ? (size_t)(out->at + out->count - line_end) - 1 : out->count;
}

/* Fills lines with the words, from `indent` on, and ends the last line. */
static void add_wrapped(struct buffer *out, struct text words, size_t indent)
{
    while (words.length) {
        const struct text word = text_take_word(&words);
        if (current_column(out) + 1 + word.length > WIDTH)
            buffer_add_byte(out, '\n');

        const size_t column = current_column(out);
        buffer_repeat(out, ' ', column < indent ? indent - column : 1);
        buffer_add(out, word);
    }
    buffer_add_byte(out, '\n');
}

static void add_option(struct buffer *out, const struct option_row *option)
{
    if (option->section)
        buffer_printf(out, "\n%s:\n", option->section);

    buffer_printf(out, "  --%s", option->name);
    if (option->argument)
        buffer_printf(out, " %s", option->argument);

    struct buffer help = {0};
    option_add_help(&help, option);
    add_wrapped(out, buffer_text(&help), HELP_COLUMN);
    vec_free(&help);
}

static void add_formats(struct buffer *out, const char *heading, void (*list)(choice_vec *))
{
    choice_vec formats = {0};
    struct buffer names = {0};
    list(&formats);
    choices_join(&names, &formats, ", ", ", ");

    buffer_add_string(out, heading);
    add_wrapped(out, buffer_text(&names), LIST_INDENT);
    vec_free(&names);
    vec_free(&formats);
}

void describe_usage(struct buffer *out)
{
    buffer_add_string(
        out, "Usage: proftui [OPTION]... FILE...\n"
             "       proftui [OPTION]... EXECUTABLE [gmon.out]...\n"
             "Browse a profile in the terminal; there, ? lists the keys. Several files are\n"
             "added up, and - is standard input. Without a terminal, print the flat report.\n");

    for (size_t i = 0; i < option_count; i++)
        add_option(out, &options[i]);

    buffer_add_string(
        out, "\nPAT is a PCRE2 regex on the full name, which ignores case unless it has a\n"
             "capital; or cc:MODULE.NAME, a filter as GHC's -fprof-callers takes it.\n\n");
    add_formats(out, "Reads, also gzip- or zstd-compressed:", choices_of_input_formats);
    add_formats(out, "Exports:", choices_of_export_formats);
}
