/* From the profile to the code and back: the editor, reloading, and comparing with the last load.
 */
#include "base/process.h"
#include "session/source_file.h"
#include "ui/commands/commands.h"
#include "ui/panes/source_pane.h"
#include "ui/tabs/tabs.h"
#include "ui/terminal/busy.h"
#include "ui/terminal/terminal.h"

#include <unistd.h>

static void swap_documents(struct document *a, struct document *b)
{
    const struct document first = *a;
    *a = *b;
    *b = first;
}

/* The old recipe, as far as it makes sense for what the file holds now. */
static struct recipe recipe_for_reload(const struct browser *browser)
{
    const struct document *document = &browser->session->document;
    struct recipe recipe = browser->analysis.recipe;
    recipe.live = document->heap.breakdown && (recipe.live || !document->profile);
    if (recipe.base_census >= document->heap.censuses.count)
        recipe.base_census = NO_CENSUS;
    return recipe;
}

/* No tab or pane outlives the document that it was opened on. Each is opened again, and may then
 * refuse, for the file may be of another kind now. */
static void show_new_document(struct browser *browser, struct analysis *analysis,
                              const struct successors *successors)
{
    const char *tab = browser->tab->name;
    const struct widget *pane = browser->pane.widget;
    const bool pane_focused = browser->pane_focused;
    browser_close_pane(browser);
    tabs_close(browser);

    state_adopt(browser, analysis);
    state_follow(browser, successors);

    tabs_open(browser, tab);
    if (pane)
        browser_open_pane(browser, pane);
    browser->pane_focused = pane_focused && browser->pane.widget;
}

static bool analyse_new_document(struct browser *browser, struct error *error)
{
    const struct recipe old_recipe = recipe_for_reload(browser);
    struct recipe recipe = recipe_copy(&old_recipe);
    struct successors successors = successors_find(&browser->analysis, browser->session, &recipe);
    successors_follow(&successors, browser_functions(browser), &recipe.filters);

    struct analysis analysis = {0};
    const bool done = analysis_run(&analysis, browser->session, &recipe, NULL, error);
    if (done)
        show_new_document(browser, &analysis, &successors);

    successors_free(&successors);
    vec_free(&recipe.filters);
    return done;
}

/* The previous load becomes the baseline, unless --diff or the file itself has given one. An
 * earlier run may exist nowhere else, so it never gives way to a second copy of this one. */
static bool adopt_document(struct browser *browser, struct document *spare, uint64_t fingerprint,
                           struct error *error)
{
    struct session *session = browser->session;
    const bool is_unchanged = fingerprint == session->fingerprint;
    const bool keeps_previous = !session->baseline_inputs.paths.count && !spare->baseline &&
                                !(is_unchanged && session->baseline.format);
    swap_documents(&session->document, spare);
    if (keeps_previous)
        swap_documents(&session->baseline, spare);
    if (analyse_new_document(browser, error)) {
        session->fingerprint = fingerprint;
        browser_say(browser, is_unchanged ? "Reloaded; the file has not changed"
                             : keeps_previous && !browser->analysis.recipe.compare
                                 ? "Reloaded; D compares with the previous load"
                                 : "Reloaded");
        return true;
    }
    if (keeps_previous)
        swap_documents(&session->baseline, spare);
    swap_documents(&session->document, spare);
    return false;
}

void reload(struct browser *browser, int unused)
{
    (void)unused;
    struct document spare = {0};
    struct error cause = {0}, error = {0};
    const uint64_t fingerprint = session_fingerprint(browser->session);
    busy_begin("Reloading", UNTIL_CANCELLED);
    if (!session_load_again(browser->session, &spare, &cause) ||
        !adopt_document(browser, &spare, fingerprint, &cause)) {
        fail(&error, "Not reloaded: %s", cause.message);
        browser_complain(browser, &error);
    }
    error_clear(&cause);
    document_free(&spare);
}

void toggle_comparison(struct browser *browser, int unused)
{
    (void)unused;
    struct recipe recipe = browser->analysis.recipe;
    if (!browser->session->baseline.format && !browser->session->document.baseline) {
        browser_say(browser,
                    "There is nothing to compare with: run the program again and press R first");
        return;
    }
    recipe.compare = !recipe.compare;
    recipe.base_census = NO_CENSUS;
    if (state_change(browser, &recipe) && recipe.compare && browser->tab->ignores_filters)
        browser_show_tab(browser, TAB_FLAT);
}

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
                                        STDERR_FILENO, false};

    pid_t editor;
    const bool succeeded = process_start(&setup, &editor) == 0 && process_succeeds(editor);
    free(script);
    free(line_option);
    return succeeded;
}

void open_editor(struct browser *browser, int unused)
{
    (void)unused;
    const struct span span = source_span(browser->session, browser_selection(browser));
    struct error error = {0};
    char *path = source_path_of(browser, span.file, &error);
    if (!path) {
        browser_complain(browser, &error);
        return;
    }
    const uint32_t line = source_pane_line(browser);
    terminal_pause();
    const bool succeeded = run_editor(path, line ? line : span.first_line);
    terminal_resume();
    /* The file may have changed under the source pane. */
    browser->generation++;
    if (!succeeded)
        browser_say(browser, "The editor (%s) failed; $VISUAL or $EDITOR chooses another",
                    editor_command());
    free(path);
}
