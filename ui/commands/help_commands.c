/* Opening the help, and narrowing it to the entries that hold what is typed. */
#include "ui/commands/commands.h"
#include "ui/panes/panes.h"

static size_t fill_help(struct browser *browser, const char *wanted)
{
    const struct widget *focused = browser->covered_was_focused ? browser->covered.widget : NULL;
    return help_pane_fill(browser->pane.state, &browser->ui, focused, browser->keys, wanted);
}

void toggle_help(struct browser *browser, int unused)
{
    (void)unused;
    if (browser->pane.widget == &help_pane) {
        browser_leave_pane(browser);
        return;
    }

    browser_cover_pane(browser, &help_pane);
    fill_help(browser, "");
}

static bool narrow(struct browser *browser)
{
    struct prompt *prompt = &browser->prompt;
    const size_t found = fill_help(browser, buffer_string(&prompt->text));

    prompt->note.count = 0;
    if (prompt->text.count)
        buffer_printf(&prompt->note, "%zu %s", found, found == 1 ? "entry" : "entries");
    return true;
}

static void show_all(struct browser *browser)
{
    fill_help(browser, "");
}

static void keep_narrowed(struct browser *browser)
{
    if (browser->prompt.text.count)
        state_say(&browser->ui, "/ and then Esc shows all of the help again");
}

void search_help(struct browser *browser, int unused)
{
    (void)unused;
    static const struct prompt_class searching = {NULL, narrow, keep_narrowed, show_all};
    prompt_open(&browser->prompt, &searching, "Search the help: ", TEXT(""));
}
