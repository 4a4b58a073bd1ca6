/* Exporting to a file: the prompt for its name, and the question before one is replaced. */
#include "base/safe_file.h"
#include "session/export.h"
#include "ui/commands/commands.h"
#include "units/amount.h"

#include <ctype.h>

enum { LONGEST_NAME_PART = 40 };

static const struct format *chosen_format(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    return export_format_for(buffer_string(&browser->prompt.text), ui->session, &ui->analysis);
}

/* The prompt is not a shell, but ~/ is too familiar not to work. */
char *path_from_prompt(const char *typed)
{
    const char *home = getenv("HOME");
    if (strncmp(typed, "~/", 2) == 0 && home)
        return string_printf("%s%s", home, typed + 1);
    return string_printf("%s%s", strcmp(typed, "-") == 0 ? "./" : "", typed);
}

static char *chosen_path(struct browser *browser)
{
    return path_from_prompt(buffer_string(&browser->prompt.text));
}

static void say_exported(struct browser *browser, const struct analysis *analysis, const char *path)
{
    struct ui_state *ui = &browser->ui;
    const struct format *format = chosen_format(browser);
    struct buffer contents = {0}, omitted = {0};
    amount_add(&contents, state_metric(ui), profile_total(analysis->shown, ui->metric));
    buffer_printf(&contents, " %s", state_metric(ui)->name);
    if (export_omits_baseline(analysis, format))
        buffer_add_string(&contents, ", the newer side only");

    export_add_omitted_metrics(&omitted, analysis, format, ui->metric);
    if (omitted.count)
        buffer_printf(&contents, "; without %s", buffer_string(&omitted));

    state_say(ui, "Wrote %s (%s, %s)", path, format->name, buffer_string(&contents));
    vec_free(&omitted);
    vec_free(&contents);
}

static void ask_for_name(struct browser *browser, struct text name);

/* After a failure the name is offered again, to be mended. */
static void write_selection(struct browser *browser, bool may_replace)
{
    struct ui_state *ui = &browser->ui;
    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    struct analysis analysis = {0};
    struct error error = {0};
    struct filter filter;
    char *path = chosen_path(browser);
    const struct export_request request = {.path = path,
                                           .format = chosen_format(browser),
                                           .metric = ui->metric,
                                           .may_replace = may_replace};

    if (!browser->exports_everything && filter_for_selection(browser, &filter))
        recipe_add_filter(&recipe, filter);
    if (analysis_run(&analysis, ui->session, &recipe, &ui->analysis, &error) &&
        export_analysis(ui->session, &analysis, &request, &error))
        say_exported(browser, &analysis, path);
    if (error.message) {
        state_complain(ui, &error);
        ask_for_name(browser, buffer_text(&browser->prompt.text));
    }
    analysis_free(&analysis);
    vec_free(&recipe.filters);
    free(path);
}

static bool answer_replace(struct browser *browser, key_code key)
{
    browser->prompt.class = NULL;
    if (key == 'y' || key == 'Y')
        write_selection(browser, true);
    else if (key != ESCAPE_KEY && key != CONTROL('C'))
        ask_for_name(browser, buffer_text(&browser->prompt.text));
    return true;
}

static void accept_name(struct browser *browser)
{
    static const struct prompt_class confirming = {.key = answer_replace};
    struct ui_state *ui = &browser->ui;
    char *path = chosen_path(browser);
    const enum destination destination = destination_of(path);
    struct error error = {0};

    /* Writing to a pipe or a device could hang the screen, or be the screen. */
    if (destination == DESTINATION_STREAM) {
        state_say(ui, "%s is not a regular file", path);
    } else if (!export_check_ending(path, "press Tab", &error)) {
        state_complain(ui, &error);
        ask_for_name(browser, buffer_text(&browser->prompt.text));
    } else if (destination == DESTINATION_EXISTING && !session_reads(ui->session, path)) {
        prompt_open(&browser->prompt, &confirming, "It exists. Replace it? (y/n) ",
                    buffer_text(&browser->prompt.text));
    } else if (*path) {
        write_selection(browser, false);
    }
    free(path);
}

static bool note_format(struct browser *browser)
{
    browser->prompt.note.count = 0;
    buffer_printf(&browser->prompt.note, "%s; Tab changes", chosen_format(browser)->name);
    return true;
}

static bool cycle_format(struct browser *browser, key_code key)
{
    if (key != '\t')
        return false;
    const struct format *current = chosen_format(browser);
    struct buffer *name = &browser->prompt.text;
    size_t index = 0;
    while (export_format_at(index) != current)
        index++;
    for (size_t i = 0; i < LENGTH(current->endings) && current->endings[i]; i++)
        name->count -=
            text_ends(buffer_text(name), current->endings[i]) ? strlen(current->endings[i]) : 0;
    buffer_add_string(name,
                      export_format_at(export_format_at(index + 1) ? index + 1 : 0)->endings[0]);
    browser->prompt.caret = name->count;
    return note_format(browser);
}

static void ask_for_name(struct browser *browser, struct text name)
{
    static const struct prompt_class naming = {cycle_format, note_format, accept_name, NULL};
    prompt_open(&browser->prompt, &naming, "Export to: ", name);
    note_format(browser);
}

void export_everything_to(struct browser *browser, const char *name)
{
    if (!require_profile(&browser->ui))
        return;

    browser->exports_everything = true;
    ask_for_name(browser, text_of(name));
    prompt_handle(&browser->prompt, browser, ENTER_KEY);
}

/* Letters and digits only, so that no name from a profile becomes a path or an option. */
static void add_name_part(struct buffer *name, struct text part)
{
    const size_t start = name->count;
    for (size_t i = 0; i < part.length && name->count - start < LONGEST_NAME_PART; i++) {
        const bool is_plain =
            (part.at[i] & 0x80) == 0 && (isalnum((unsigned char)part.at[i]) || part.at[i] == '_');
        if (is_plain || (name->count && *vec_last(name) != '-'))
            buffer_add_byte(name, (char)(is_plain ? part.at[i] : '-'));
    }
    if (name->count && *vec_last(name) != '-')
        buffer_add_byte(name, '-');
}

void start_export(struct browser *browser, int extent)
{
    struct ui_state *ui = &browser->ui;
    if (!require_profile(ui))
        return;
    browser->exports_everything = extent == EVERYTHING;
    const function_id function = extent == EVERYTHING ? NO_ID : browser_selection(browser);
    struct text title = text_of(session_title(ui->session));
    struct buffer name = {0};
    add_name_part(&name, text_take_until(&title, '.'));
    const size_t stem = name.count;
    if (function != NO_ID)
        add_name_part(&name, function_label(state_functions(ui), function));
    if (name.count == stem)
        add_name_part(&name, extent == EVERYTHING ? TEXT("all") : TEXT("subtree"));
    name.count--;
    buffer_add_string(&name, export_format_default(ui->session, &ui->analysis)->endings[0]);
    ask_for_name(browser, buffer_text(&name));
    vec_free(&name);
}
