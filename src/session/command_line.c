#include "session/command_line.h"

#include "base/escape.h"
#include "query/filter/pattern.h"

/* The screen would spell such a character out, and the shell would not read that back. */
static bool starts_unshowable(struct text text)
{
    const int32_t character = utf8_take(&text);
    return character_is_unsafe(character) || (character > '~' && !locale_is_utf8());
}

static struct text take_run(struct text *text, bool unshowable)
{
    const char *start = text->at;
    while (text->length && starts_unshowable(*text) == unshowable)
        utf8_take(text);
    return text_between(start, text->at);
}

/* Every shell has printf, but $(...) drops a final newline, so only that needs the newer $'...'. */
static void add_in_octal(struct buffer *out, struct text bytes)
{
    const bool ends_line = text_ends(bytes, "\n");
    buffer_add_string(out, ends_line ? "$'" : "\"$(printf '");
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(out, "\\%03o", (unsigned)(unsigned char)bytes.at[i]);
    buffer_add_string(out, ends_line ? "'" : "')\"");
}

/* One word, made only of characters that the terminal shows as they are. */
static void add_word(struct buffer *out, struct text word)
{
    do {
        const struct text showable = take_run(&word, false);
        if (showable.length || word.length == 0)
            escape_shell(out, showable);
        if (word.length)
            add_in_octal(out, take_run(&word, true));
    } while (word.length);
}

static void add_option(struct buffer *out, const char *name, const char *value)
{
    if (!value)
        return;
    buffer_printf(out, " --%s ", name);
    add_word(out, text_of(value));
}

static void add_filter(struct buffer *out, const struct filter *filter)
{
    const char *name = filter_name(filter->kind);
    if (!filter_takes_argument(filter->kind)) {
        buffer_printf(out, " --%s", name);
        return;
    }

    struct buffer value = {0};
    if (filter->exact)
        buffer_add_string(&value, SELECTOR_PREFIX);

    /* A selector reads \u00e9 itself, which is easier on the eye than octal. */
    const bool has_selectors = filter->exact || filter->kind == FILTER_SUBTREE;
    if (has_selectors && !locale_is_utf8())
        escape_ascii(&value, text_of(filter->argument));
    else
        buffer_add_string(&value, filter->argument);

    add_option(out, name, buffer_string(&value));
    vec_free(&value);
}

static void add_files(struct buffer *out, const struct session *session, bool compare)
{
    const struct inputs *inputs = &session->inputs, *baseline = &session->baseline_inputs;
    add_option(out, "input-format", inputs->options.format);
    add_option(out, "exe", inputs->options.executable);
    add_option(out, "symfs", inputs->options.symfs);
    if (compare && baseline->paths.count &&
        baseline->options.executable != inputs->options.executable)
        add_option(out, "base-exe", baseline->options.executable);

    for (size_t i = 0; compare && i < baseline->paths.count; i++)
        add_option(out, "diff", baseline->paths.at[i]);

    /* The load before a reload is no longer a file. */
    if (compare && !baseline->paths.count && session->baseline.format)
        add_option(out, "diff", "PREVIOUS-RUN");

    for (size_t i = 0; i < inputs->paths.count; i++) {
        const char *path = inputs->paths.at[i];
        buffer_add_string(out, path[0] == '-' && path[1] ? " ./" : " ");
        add_word(out, text_of(path));
    }
}

void command_line_add(struct buffer *out, const struct session *session,
                      const struct analysis *analysis, metric_id metric)
{
    const struct recipe *recipe = &analysis->recipe;
    buffer_add_string(out, "proftui");
    add_files(out, session, recipe->compare);

    if (analysis->shown && comparison_is_scaled(analysis->shown))
        buffer_add_string(out, " --scale");
    if (analysis->shown)
        add_option(out, "metric", analysis->shown->metrics.at[metric].name);
    if (recipe->shows_census && recipe->census != NO_CENSUS)
        buffer_printf(out, " --census %zu", recipe->census + 1);
    if (recipe->shows_census && recipe->base_census != NO_CENSUS)
        buffer_printf(out, " --base-census %zu", recipe->base_census + 1);

    for (size_t i = 0; i < recipe->filters.count; i++)
        add_filter(out, &recipe->filters.at[i]);
}
