/* From the profile to the code, in the user's editor. */
#include "base/process.h"
#include "base/progress.h"
#include "ui/commands/commands.h"
#include "ui/panes/source/source_pane.h"
#include "ui/terminal/terminal.h"

#include <unistd.h>

static const char *editor_command(void)
{
    static const char *const variables[] = {"VISUAL", "EDITOR"};
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const char *editor = getenv(variables[i]);
        if (editor && *editor)
            return editor;
    }
    return "vi";
}

/* The shell reads only the user's own setting, which may have options in it. The path is a
 * positional parameter, so nothing in it is ever interpreted. The trap keeps the shell waiting
 * for an editor that lives through ^C or ^\. */
static bool run_editor(const char *path, uint32_t line)
{
    char *script = string_printf("trap : INT QUIT; %s \"$@\"", editor_command());
    char *line_option = string_printf("+%u", MAX(line, 1));
    const char *const arguments[] = {"/bin/sh", "-c", script, "sh", line_option, path, NULL};
    const struct process_setup setup = {arguments, terminal_keyboard(), STDOUT_FILENO,
                                        STDERR_FILENO};

    pid_t editor;
    const bool succeeded = process_start(&setup, &editor) == 0 && process_succeeds(editor);
    free(script);
    free(line_option);
    return succeeded;
}

/* It has no path if the user has been told that there is none, or is being asked which it is. */
static struct edit_place place_to_edit(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    const bool has_pane = browser->pane.widget == &source_pane;
    if (has_pane && browser->pane_focused)
        source_pane_choose(ui, browser->pane.state);

    struct error error = {0};
    const struct edit_place place = has_pane
                                        ? source_pane_place(ui, browser->pane.state, &error)
                                        : source_place_of(ui, browser_selection(browser), &error);
    if (error.message)
        state_complain(ui, &error);

    if (place.is_in_doubt) {
        browser_open_pane(browser, &source_pane);
        browser->pane_focused = true;
        state_say(ui, "o edits the file under the cursor");
    }
    return place;
}

void open_editor(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    const struct edit_place place = place_to_edit(browser);
    if (!place.path || progress_cancelled())
        return;

    terminal_pause();
    const bool succeeded = run_editor(place.path, place.line);
    terminal_resume();

    /* The file may have changed under the source pane. */
    ui->generation++;
    if (!succeeded)
        state_say(ui, "The editor (%s) failed; $VISUAL or $EDITOR chooses another",
                  editor_command());
}
