#include "session/command_line.h"

#include "base/escape.h"
#include "query/filter/pattern.h"

static void add_option(struct buffer *out, const char *name, const char *value)
{
    if (!value)
        return;
    buffer_printf(out, " --%s ", name);
    escape_shell(out, text_of(value));
}

static void add_filter(struct buffer *out, const struct filter *filter)
{
    struct buffer regex = {0};
    if (filter->exact)
        pattern_add_exact(&regex, text_of(filter->argument));
    if (filter->kind == FILTER_FOLD_RECURSION)
        buffer_printf(out, " --%s", filter_name(filter->kind));
    else
        add_option(out, filter_name(filter->kind),
                   filter->exact ? buffer_string(&regex) : filter->argument);
    vec_free(&regex);
}

static void add_files(struct buffer *out, const struct session *session, bool compare)
{
    const struct inputs *inputs = &session->inputs, *baseline = &session->baseline_inputs;
    add_option(out, "input-format", inputs->options.format);
    add_option(out, "exe", inputs->options.executable);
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
        escape_shell(out, text_of(path));
    }
}

void command_line_add(struct buffer *out, const struct session *session,
                      const struct analysis *analysis, metric_id metric)
{
    const struct recipe *recipe = &analysis->recipe;
    buffer_add_string(out, "proftui");
    add_files(out, session, recipe->compare);
    if (analysis->shown)
        add_option(out, "metric", analysis->shown->metrics.at[metric].name);
    if (recipe->live && recipe->census != NO_CENSUS)
        buffer_printf(out, " --census %zu", recipe->census + 1);
    if (recipe->live && recipe->base_census != NO_CENSUS)
        buffer_printf(out, " --base-census %zu", recipe->base_census + 1);
    for (size_t i = 0; i < recipe->filters.count; i++)
        add_filter(out, &recipe->filters.at[i]);
}
