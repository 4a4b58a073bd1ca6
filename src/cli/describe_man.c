/* The lists of the man page, in roff. */
#include "cli/describe.h"
#include "cli/options.h"
#include "session/export.h"

/* What roff would take for a request, or would set as some other glyph. */
static const char *roff_escape(char byte)
{
    switch (byte) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '^':
        return "\\(ha";
    case '~':
        return "\\(ti";
    case '\'':
        return "\\(aq";
    case '`':
        return "\\(ga";
    case '"':
        return "\\(dq";
    default:
        return NULL;
    }
}

static void add_escaped(struct buffer *out, const char *string)
{
    if (*string == '.')
        buffer_add_string(out, "\\&");

    for (; *string; string++) {
        const char *escape = roff_escape(*string);
        if (escape)
            buffer_add_string(out, escape);
        else
            buffer_add_byte(out, *string);
    }
}

static void add_line(struct buffer *out, const char *request, const char *string)
{
    buffer_add_string(out, request);
    add_escaped(out, string);
    buffer_add_byte(out, '\n');
}

/* The tables hold phrases, with no capital and no full stop. */
static void add_sentence(struct buffer *out, const char *phrase)
{
    const size_t start = out->count;
    add_escaped(out, phrase);
    buffer_add_string(out, ".\n");

    if (out->at[start] >= 'a' && out->at[start] <= 'z')
        out->at[start] = (char)(out->at[start] - 'a' + 'A');
}

static void add_option(struct buffer *out, const struct option_row *option)
{
    if (option->section)
        add_line(out, ".SS ", option->section);

    buffer_printf(out, ".TP\n%s \\-\\-", option->argument ? ".BI" : ".B");
    add_escaped(out, option->name);
    if (option->argument)
        buffer_printf(out, " \" %s\"", option->argument);
    buffer_add_byte(out, '\n');

    struct buffer help = {0};
    option_add_help(&help, option);
    add_sentence(out, buffer_string(&help));
    vec_free(&help);

    if (option->details)
        add_line(out, "", option->details);
}

static void add_choices(struct buffer *out, void (*list)(choice_vec *))
{
    choice_vec choices = {0};
    list(&choices);
    for (size_t i = 0; i < choices.count; i++) {
        add_line(out, ".TP 16\n.B ", choices.at[i].name);
        add_line(out, "", choices.at[i].help);
    }
    vec_free(&choices);
}

static void add_export_format(struct buffer *out, const struct format *format)
{
    add_line(out, ".TP 16\n.B ", format->name);
    add_escaped(out, format->description);
    for (size_t i = 0; i < LENGTH(format->endings) && format->endings[i]; i++) {
        buffer_add_string(out, ", \\fI*");
        add_escaped(out, format->endings[i]);
        buffer_add_string(out, "\\fP");
    }
    buffer_add_byte(out, '\n');
}

void describe_for_man(struct buffer *out)
{
    buffer_add_string(out, ".SH OPTIONS\n");
    for (size_t i = 0; i < option_count; i++)
        add_option(out, &options[i]);

    buffer_add_string(out, ".SH REPORTS\n");
    add_choices(out, choices_of_reports);

    buffer_add_string(out, ".SH FORMATS\n.SS Input\n");
    add_choices(out, choices_of_input_formats);
    buffer_add_string(out, ".SS Export\n");
    for (size_t i = 0; export_format_at(i); i++)
        add_export_format(out, export_format_at(i));

    buffer_add_string(out, ".SH KEYS\n.B \\(haX\nstands for Ctrl and X.\n");
}

void describe_key_for_man(struct buffer *out, const char *section, const char *keys,
                          const char *help)
{
    if (section)
        add_line(out, ".SS ", section);
    add_line(out, ".TP 12\n.B ", keys);
    add_sentence(out, help);
}
