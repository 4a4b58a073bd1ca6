/* An option is applied to fresh settings by the command line's own code. The member that it sets
 * then says what must happen on the screen, so a new filter or a new member of the recipe works
 * here as it is. */
#include "ui/commands/live_options.h"

#include "cli/plan.h"
#include "query/samples/choose.h"
#include "session/command_line.h"
#include "ui/commands/commands.h"
#include "ui/tabs/columns.h"

#include <glob.h>

typedef void adopter(struct browser *browser, const struct settings *settings, struct error *error);

static void adopt_filter(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct filter *filter = vec_last(&settings->recipe.filters);
    if (!require_profile(ui) || !filter_check(filter, error))
        return;

    if (history_add_filter(ui, filter->kind, text_of(filter->argument), filter->exact) &&
        !filter_chooses_samples(filter->kind) && ui->tab->ignores_filters)
        state_show_tab(ui, TAB_TREE);
}

static void adopt_recipe(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct recipe *current = &ui->analysis.recipe;
    struct recipe recipe = settings->recipe;
    recipe.filters = current->filters;
    if (!plan_check_censuses(&recipe, &ui->session->document.heap, error))
        return;

    recipe.shows_census |=
        recipe.census != current->census || recipe.base_census != current->base_census;
    state_change(ui, &recipe);
}

static void adopt_metric(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    if (require_profile(&browser->ui))
        show_metric_named(&browser->ui, settings->metric, error);
}

static void adopt_order(struct browser *browser, const struct settings *settings,
                        struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct outline *outline = state_current_outline(ui);
    if (!outline) {
        fail(error, "In this view, s sorts by the next column");
        return;
    }

    struct order order = order_default(outline->rows, ui->metric);
    if (!plan_order(settings, ui->analysis.shown, &order, error))
        return;
    ui->orders[outline->rows->view] = order;
    state_rearrange(ui);
    if (outline->rows->profile->compared)
        state_go_to_top(ui, outline->rows->view);
}

static void adopt_min(struct browser *browser, const struct settings *settings, struct error *error)
{
    (void)error;
    browser->ui.min = settings->min;
    state_rearrange(&browser->ui);
}

static void adopt_columns(struct browser *browser, const struct settings *settings,
                          struct error *error)
{
    columns_set(&browser->ui, settings->columns, error);
}

static void adopt_function(struct browser *browser, const struct settings *settings,
                           struct error *error)
{
    state_select_named(&browser->ui, settings->function, error);
}

static const char *keep_path(struct ui_state *ui, const char *typed)
{
    char *path = path_from_prompt(typed);
    const char *kept = functions_keep(state_functions(ui), text_of(path));
    free(path);
    return kept;
}

static void adopt_source(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    (void)error;
    struct ui_state *ui = &browser->ui;
    ui->source_folder = keep_path(ui, settings->source);

    /* A pane that is open has looked for its file already. */
    browser_close_pane(browser);
    toggle_pane(browser, PANE_SOURCE);
}

static void adopt_cutoff(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    (void)error;
    browser->ui.cutoff = settings->cutoff;
    browser->ui.generation++;
}

static void adopt_export(struct browser *browser, const struct settings *settings,
                         struct error *error)
{
    (void)error;
    export_everything_to(browser, settings->export_path);
}

static void adopt_baseline(struct browser *browser, const struct settings *settings,
                           struct error *error)
{
    const char *pattern = keep_path(&browser->ui, settings->baseline_inputs.paths.at[0]);
    if (require_profile(&browser->ui))
        compare_with_files(browser, pattern, error);
}

static void adopt_base_executable(struct browser *browser, const struct settings *settings,
                                  struct error *error)
{
    (void)error;
    struct ui_state *ui = &browser->ui;
    const char *path = keep_path(ui, settings->baseline_inputs.options.executable);
    ui->session->baseline_inputs.options.executable = path;
    state_say(ui, "The next :diff reads its file with %s", path);
}

static void adopt_load_options(struct browser *browser, const struct settings *settings,
                               struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct load_options *given = &settings->inputs.options;
    struct load_options merged = ui->session->inputs.options;
    if (given->executable)
        merged.executable = keep_path(ui, given->executable);
    if (given->symfs)
        merged.symfs = keep_path(ui, given->symfs);
    if (given->format)
        merged.format = functions_keep(state_functions(ui), text_of(given->format));
    reload_with(browser, merged, error);
}

static void say_version(struct browser *browser, const struct settings *settings,
                        struct error *error)
{
    (void)settings;
    (void)error;
    state_say(&browser->ui, "proftui %s", PACKAGE_VERSION);
}

#define MEMBER(name) offsetof(struct settings, name)

static const struct {
    size_t field;
    adopter *adopt;
} adopters[] = {
    {MEMBER(recipe.filters), adopt_filter},
    {MEMBER(metric), adopt_metric},
    {MEMBER(sort), adopt_order},
    {MEMBER(min), adopt_min},
    {MEMBER(columns), adopt_columns},
    {MEMBER(function), adopt_function},
    {MEMBER(source), adopt_source},
    {MEMBER(cutoff), adopt_cutoff},
    {MEMBER(export_path), adopt_export},
    {MEMBER(baseline_inputs.paths), adopt_baseline},
    {MEMBER(baseline_inputs.options.executable), adopt_base_executable},
    {MEMBER(inputs.options.executable), adopt_load_options},
    {MEMBER(inputs.options.symfs), adopt_load_options},
    {MEMBER(inputs.options.format), adopt_load_options},
    {MEMBER(version), say_version},
};

static adopter *adopter_of(const struct option_row *option)
{
    for (size_t i = 0; i < LENGTH(adopters); i++)
        if (adopters[i].field == option->field)
            return adopters[i].adopt;

    const bool is_in_recipe =
        option->field >= MEMBER(recipe) && option->field < MEMBER(recipe) + sizeof(struct recipe);
    return is_in_recipe ? adopt_recipe : NULL;
}

bool option_is_live(const struct option_row *option)
{
    return adopter_of(option) != NULL;
}

/* The options that have their counterpart on the screen. The others shape a printed report. */
static const struct {
    const char *name, *instead;
} counterparts[] = {
    {"vs", "Type :diff FILE to compare; a pattern such as old*.prof names several runs"},
    {"to", "Type :export FILE, whose ending chooses the format; or press X, and Tab to choose it"},
    {"force", "Type :export FILE, which asks before it replaces a file"},
    {"strict", "Press W for the warnings that --strict would make fatal"},
    {"generate", "In the shell, type: proftui --generate bash, or zsh or fish"},
};

void option_say_instead(struct ui_state *ui, const struct option_row *option, struct text value)
{
    for (size_t i = 0; i < LENGTH(counterparts); i++) {
        if (strcmp(option->name, counterparts[i].name) == 0) {
            state_say(ui, "%s", counterparts[i].instead);
            return;
        }
    }

    struct buffer line = {0};
    command_line_add(&line, ui->session, &ui->analysis, ui->metric);
    if (value.length == 0 && option->argument)
        value = text_of(option->argument);
    state_say(ui, "That is for a printed report. In the shell, type: %s --%s %.*s",
              buffer_string(&line), option->name, TEXT_ARG(value));
    vec_free(&line);
}

void option_use_live(struct browser *browser, const struct option_row *option, const char *value)
{
    struct settings settings = {.recipe = browser->ui.analysis.recipe};
    settings.recipe.filters = (filter_vec){0};

    struct error error = {0};
    settings_apply(&settings, option, value, &error);
    if (!error.message)
        adopter_of(option)(browser, &settings, &error);
    if (error.message)
        state_complain(&browser->ui, &error);
    settings_free(&settings);
}

static void offer_metrics(struct browser *browser)
{
    const struct metrics metrics = document_metrics(&browser->ui.session->document);
    for (metric_id id = 0; id < metrics.count; id++)
        completions_offer(&browser->prompt.completions, metrics.at[id].name, NULL);
}

static void offer_choices(struct completions *completions, void (*list)(choice_vec *choices))
{
    choice_vec choices = {0};
    list(&choices);
    for (size_t i = 0; i < choices.count; i++)
        completions_offer(completions, choices.at[i].name, choices.at[i].help);
    vec_free(&choices);
}

static void offer_paths(struct completions *completions, enum value_kind kind)
{
    char *pattern = string_printf("%s*", completions->typed.at);
    glob_t found;
    if (glob(pattern, GLOB_MARK, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (kind == VALUE_FILE || text_ends(text_of(found.gl_pathv[i]), "/"))
                completions_offer(completions, found.gl_pathv[i], NULL);
        globfree(&found);
    }
    free(pattern);
}

static void offer_texts(struct completions *completions, const struct interner *texts,
                        const char *ending)
{
    for (size_t i = 0; i < texts->texts.count; i++) {
        char *word = string_printf("%.*s%s", TEXT_ARG(texts->texts.at[i]), ending);
        completions_offer(completions, word, NULL);
        free(word);
    }
}

static void offer_label_keys(struct browser *browser, const char *ending)
{
    const struct document *document = &browser->ui.session->document;
    if (!labels_table.is_in(document))
        return;

    struct interner keys = labels_list_keys(document->profile);
    offer_texts(&browser->prompt.completions, &keys, ending);
    interner_free(&keys);
}

static void complete_columns(struct browser *browser, struct text line, size_t from)
{
    struct completions *completions = &browser->prompt.completions;
    const char *comma = text_find_last(line, ',');
    completions_start(completions, line, comma ? (size_t)(comma + 1 - line.at) : from);

    for (size_t i = 0; i < COLUMN_WORD_COUNT; i++)
        completions_offer(completions, column_words[i].word, column_words[i].help);
    offer_metrics(browser);
}

void option_complete(struct browser *browser, const struct option_row *option, struct text line,
                     size_t from)
{
    struct completions *completions = &browser->prompt.completions;
    completions_start(completions, line, from);
    if (option->field == MEMBER(columns))
        complete_columns(browser, line, from);
    else if (option->field == MEMBER(metric))
        offer_metrics(browser);
    else if (option->filter == FILTER_DURING || option->filter == FILTER_BASE_DURING)
        offer_texts(completions, &browser->ui.session->document.tracks.span_names, "");
    else if (option->filter == FILTER_SPLIT || option->filter == FILTER_LABEL)
        offer_label_keys(browser, option->filter == FILTER_LABEL ? "=" : "");
    else if (option->choices || option->suggestions)
        offer_choices(completions, option->choices ? option->choices : option->suggestions);
    else if (option->value_kind != VALUE_WORD)
        offer_paths(completions, option->value_kind);
}
