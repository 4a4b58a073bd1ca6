/* The ":" prompt, which runs an action or an option by its name. Where both have one name, a value
 * decides: ":hide" hides the selected function, and ":hide memcpy" is --hide memcpy. */
#include "ui/commands/commands.h"
#include "ui/commands/live_options.h"
#include "ui/state/traits.h"
#include "ui/tabs/columns.h"

/* What has been typed. An option may have its dashes and its equals sign. */
struct request {
    struct text name, value;
    bool has_value; /* the name has been ended, even if nothing follows yet */
};

static struct request request_of(struct text line)
{
    line = text_trim_left(line);
    text_take(&line, "--");

    size_t length = 0;
    while (length < line.length && line.at[length] != ' ' && line.at[length] != '=')
        length++;

    const bool has_value = length < line.length;
    const struct text rest = text_after(line, length + (has_value ? 1 : 0));
    return (struct request){{line.at, length}, text_trim_left(rest), has_value};
}

static const struct binding *action_named(const struct key_table *keys, struct text name)
{
    for (size_t i = 0; i < keys->count; i++)
        if (keys->at[i].name && text_is(name, keys->at[i].name))
            return &keys->at[i];
    return NULL;
}

static const struct option_row *option_named(struct text name)
{
    for (size_t i = 0; i < option_count; i++)
        if (text_is(name, options[i].name))
            return &options[i];
    return NULL;
}

static void offer_option(struct completions *completions, const struct option_row *option)
{
    struct buffer help = {0};
    if (option->argument)
        buffer_printf(&help, "%s: ", option->argument);
    option_add_help(&help, option);
    completions_offer(completions, option->name, buffer_string(&help));
    vec_free(&help);
}

static bool is_worth_offering(const struct ui_state *ui, const struct option_row *option)
{
    return option_is_live(option) && (!filter_chooses_samples(option->filter) || has_samples(ui));
}

/* The options come first, since many of them have no key. */
static void offer_names(struct browser *browser)
{
    struct completions *completions = &browser->prompt.completions;
    const struct key_table *keys = browser->keys;
    for (size_t i = 0; i < option_count; i++)
        if (is_worth_offering(&browser->ui, &options[i]) &&
            !action_named(keys, text_of(options[i].name)))
            offer_option(completions, &options[i]);

    for (const struct binding *binding = keys->at; binding < keys->at + keys->count; binding++) {
        if (!binding->name || (binding->applies && !binding->applies(&browser->ui)))
            continue;
        char *help = string_printf("%s (%s)", binding->help, binding->label);
        completions_offer(completions, binding->name, help);
        free(help);
    }
}

static bool complete(struct browser *browser)
{
    struct prompt *prompt = &browser->prompt;
    const struct text line = buffer_text(&prompt->text);
    const struct request request = request_of(line);
    prompt->note.count = 0;
    completions_start(&prompt->completions, line, (size_t)(request.name.at - line.at));
    if (!request.has_value) {
        offer_names(browser);
        return true;
    }

    const struct option_row *option = option_named(request.name);
    if (option && option->argument && option_is_live(option)) {
        buffer_printf(&prompt->note, "%s: ", option->argument);
        option_add_help(&prompt->note, option);
        option_complete(browser, option, line, (size_t)(request.value.at - line.at));
    }
    return true;
}

/* A name may be cut short where no other starts the same way. */
static struct text name_in_full(struct browser *browser, struct text name)
{
    struct completions *completions = &browser->prompt.completions;
    if (action_named(browser->keys, name) || option_named(name))
        return name;

    completions_start(completions, name, 0);
    offer_names(browser);
    return completions->starting_count == 1 ? completions->all.at[0].word : name;
}

/* There is no shell here, but a value may be pasted with the quotes that it had in one. */
static char *unquoted(struct text value)
{
    value = text_trim(value);
    if (value.length >= 2 && strchr("'\"", *value.at) && text_end(value)[-1] == *value.at)
        value = (struct text){value.at + 1, value.length - 2};
    return text_copy(value);
}

static void run(struct browser *browser);

static void ask(struct browser *browser, struct text start)
{
    static const struct prompt_class naming = {NULL, complete, run, NULL};
    prompt_open(&browser->prompt, &naming, ":", start);
    complete(browser);
}

static void ask_for_value(struct browser *browser, const struct option_row *option)
{
    char *start = string_printf("%s ", option->name);
    ask(browser, text_of(start));
    free(start);
}

static void run_option(struct browser *browser, const struct option_row *option, struct text value)
{
    if (browser_pane_covers_all(browser))
        browser_close_pane(browser);

    char *plain = unquoted(value);
    option_use_live(browser, option, plain);
    free(plain);
}

static void run(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    const struct request request = request_of(buffer_text(&browser->prompt.text));
    if (request.name.length == 0)
        return;

    const struct text name = name_in_full(browser, request.name);
    const struct binding *action = action_named(browser->keys, name);
    const struct option_row *option = option_named(name);
    const bool has_value = request.value.length > 0;
    if (!action && !option)
        state_say(ui, "Nothing is called %.*s; : and Tab list the names", TEXT_ARG(name));
    else if (!action && !option_is_live(option))
        option_say_instead(ui, option, request.value);
    else if (has_value && !(option && option->argument))
        state_say(ui, "%.*s takes no value", TEXT_ARG(name));
    else if (action && !has_value)
        browser->keys->run(browser, action);
    else if (option->argument && !has_value)
        ask_for_value(browser, option);
    else
        run_option(browser, option, request.value);
}

void start_named_command(struct browser *browser, int unused)
{
    (void)unused;
    ask(browser, TEXT(""));
}

void choose_columns(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    const struct outline *outline = state_current_outline(ui);
    if (!outline || ui->tab->number == TAB_FLAME) {
        state_say(ui, "Columns can be chosen in the tree, inverted and flat views");
        return;
    }

    struct buffer start = {0};
    buffer_add_string(&start, "columns ");
    columns_add_list(&start, ui, outline, screen_area().width);
    ask(browser, buffer_text(&start));
    vec_free(&start);
}
