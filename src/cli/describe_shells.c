/* The completion scripts of bash, zsh and fish. */
#include "cli/describe.h"
#include "cli/options.h"

static bool has_words(const struct option_row *option)
{
    return option->choices || option->suggestions;
}

/* The values to offer, with spaces between them. None needs quoting. */
static void add_words(struct buffer *out, const struct option_row *option)
{
    choice_vec words = {0};
    if (option->choices)
        option->choices(&words);
    if (option->suggestions)
        option->suggestions(&words);

    choices_join(out, &words, " ", " ");
    vec_free(&words);
}

/* Writes the help inside single quotes, with a backslash before each of the `special` bytes. */
static void add_quoted_help(struct buffer *out, const struct option_row *option,
                            const char *special)
{
    struct buffer help = {0};
    option_add_help(&help, option);

    for (const char *byte = buffer_string(&help); *byte; byte++) {
        if (strchr(special, *byte))
            buffer_add_byte(out, '\\');
        if (*byte == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_add_byte(out, *byte);
    }
    vec_free(&help);
}

static void add_bash_case(struct buffer *out, const struct option_row *option)
{
    buffer_printf(out, "    --%s) ", option->name);
    if (option->value_kind == VALUE_FILE) {
        buffer_add_string(out, "compopt -o default ");
    } else if (option->value_kind == VALUE_FOLDER) {
        buffer_add_string(out, "compopt -o dirnames ");
    } else if (has_words(option)) {
        buffer_add_string(out, "choices='");
        add_words(out, option);
        buffer_add_string(out, "' ");
    }
    buffer_add_string(out, ";;\n");
}

void describe_for_bash(struct buffer *out)
{
    buffer_add_string(
        out,
        "# shellcheck shell=bash\n"
        "# bash completion for proftui. It works without the bash-completion package too.\n\n"
        "_proftui() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices=\n"
        "    # Readline splits --format=json at the equals sign.\n"
        "    if [[ $word == = ]]; then\n"
        "        word=\n"
        "    elif [[ $option == = ]]; then\n"
        "        option=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "    fi\n\n"
        "    case $option in\n");
    for (size_t i = 0; i < option_count; i++)
        if (options[i].argument)
            add_bash_case(out, &options[i]);

    buffer_add_string(out, "    *)\n"
                           "        if [[ $word == -* ]]; then\n"
                           "            choices='");
    for (size_t i = 0; i < option_count; i++)
        buffer_printf(out, " --%s", options[i].name);

    buffer_add_string(
        out,
        "'\n"
        "        else\n"
        "            compopt -o default\n"
        "        fi\n"
        "        ;;\n"
        "    esac\n"
        "    read -r -d '' -a COMPREPLY <<<\"$(compgen -W \"$choices\" -- \"$word\")\" || true\n"
        "}\n\n"
        "complete -F _proftui proftui\n");
}

static void add_zsh_value(struct buffer *out, const struct option_row *option)
{
    buffer_printf(out, ":%s:", option->argument);
    if (option->value_kind == VALUE_FILE) {
        buffer_add_string(out, "_files");
    } else if (option->value_kind == VALUE_FOLDER) {
        buffer_add_string(out, "_files -/");
    } else if (has_words(option)) {
        buffer_add_byte(out, '(');
        add_words(out, option);
        buffer_add_byte(out, ')');
    } else {
        buffer_add_byte(out, ' '); /* zsh's way to say that there is nothing to offer */
    }
}

void describe_for_zsh(struct buffer *out)
{
    buffer_add_string(out, "#compdef proftui\n\n_arguments -S \\\n");
    for (const struct option_row *option = options; option < options + option_count; option++) {
        buffer_printf(out, "    '%s--%s%s[", option->repeats ? "*" : "", option->name,
                      option->argument ? "=" : "");
        add_quoted_help(out, option, "\\[]:");
        buffer_add_byte(out, ']');

        if (option->argument)
            add_zsh_value(out, option);
        buffer_add_string(out, "' \\\n");
    }
    buffer_add_string(out, "    '*:profile:_files'\n");
}

static void add_fish_value(struct buffer *out, const struct option_row *option)
{
    if (option->value_kind == VALUE_FILE) {
        buffer_add_string(out, " -r");
    } else if (option->value_kind == VALUE_FOLDER) {
        buffer_add_string(out, " -x -a '(__fish_complete_directories)'");
    } else if (has_words(option)) {
        buffer_add_string(out, " -x -a '");
        add_words(out, option);
        buffer_add_byte(out, '\'');
    } else {
        buffer_add_string(out, " -x");
    }
}

void describe_for_fish(struct buffer *out)
{
    buffer_add_string(out, "# fish completion for proftui.\n\n");
    for (const struct option_row *option = options; option < options + option_count; option++) {
        buffer_printf(out, "complete -c proftui -l %s -d '", option->name);
        add_quoted_help(out, option, "\\");
        buffer_add_byte(out, '\'');

        if (option->argument)
            add_fish_value(out, option);
        buffer_add_byte(out, '\n');
    }
}
