/* From the profile to the code and back: the editor, reloading, and comparing with the last load.
 */
#include "base/process.h"
#include "ui/commands/commands.h"
#include "ui/panes/source/source_pane.h"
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
static struct recipe recipe_for_reload(const struct ui_state *ui)
{
    const struct document *document = &ui->session->document;
    struct recipe recipe = ui->analysis.recipe;
    recipe.shows_census = document->heap.breakdown && (recipe.shows_census || !document->profile);
    if (recipe.base_census >= document->heap.censuses.count)
        recipe.base_census = NO_CENSUS;
    return recipe;
}

/* Tabs and most panes point into the document that they were opened on. Each is opened again, and
 * may then refuse, for the file may be of another kind now. */
static void show_new_document(struct browser *browser, struct analysis *analysis,
                              const struct successors *successors)
{
    struct ui_state *ui = &browser->ui;
    const char *tab = ui->tab->name;
    const struct widget *pane = browser->pane.widget;
    const bool pane_focused = browser->pane_focused;
    if (pane && !pane->outlives_reload)
        browser_close_pane(browser);
    tabs_close(ui);

    state_adopt(ui, analysis);
    history_follow(ui, successors);

    tabs_open(ui, tab);
    if (pane && !browser->pane.widget)
        browser_open_pane(browser, pane);
    browser->pane_focused = pane_focused && browser->pane.widget;
}

static bool analyse_new_document(struct browser *browser, struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct recipe old_recipe = recipe_for_reload(ui);
    struct recipe recipe = recipe_copy(&old_recipe);
    struct successors successors = successors_find(&ui->analysis, ui->session, &recipe);
    successors_follow(&successors, state_functions(ui), &recipe.filters);

    struct analysis analysis = {0};
    const bool done = analysis_run(&analysis, ui->session, &recipe, NULL, error);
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
    struct ui_state *ui = &browser->ui;
    struct session *session = ui->session;
    const bool is_unchanged = fingerprint == session->fingerprint;
    const bool keeps_previous = !session->baseline_inputs.paths.count && !spare->baseline &&
                                !(is_unchanged && session->baseline.format);

    swap_documents(&session->document, spare);
    if (keeps_previous)
        swap_documents(&session->baseline, spare);

    if (!analyse_new_document(browser, error)) {
        if (keeps_previous)
            swap_documents(&session->baseline, spare);
        swap_documents(&session->document, spare);
        return false;
    }

    session->fingerprint = fingerprint;
    if (is_unchanged)
        state_say(ui, "Reloaded; the file has not changed");
    else if (keeps_previous && !ui->analysis.recipe.compare)
        state_say(ui, "Reloaded; D compares with the previous load");
    else
        state_say(ui, "Reloaded");
    return true;
}

void reload(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    struct document spare = {0};
    struct error cause = {0};
    const uint64_t fingerprint = session_fingerprint(ui->session);

    busy_begin("Reloading", UNTIL_CANCELLED);
    if (!session_load_again(ui->session, &spare, &cause) ||
        !adopt_document(browser, &spare, fingerprint, &cause)) {
        struct error error = {0};
        fail(&error, "Not reloaded: %s", cause.message);
        state_complain(ui, &error);
    }

    error_clear(&cause);
    document_free(&spare);
}

void toggle_comparison(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    struct recipe recipe = ui->analysis.recipe;
    if (!ui->session->baseline.format && !ui->session->document.baseline) {
        state_say(ui, "There is nothing to compare with: run the program again and press R first");
        return;
    }

    recipe.compare = !recipe.compare;
    recipe.base_census = NO_CENSUS;
    if (state_change(ui, &recipe) && recipe.compare && ui->tab->ignores_filters)
        state_show_tab(ui, TAB_FLAT);
}

void toggle_scale(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!ui->analysis.shown || !ui->analysis.shown->compared) {
        state_say(ui, "Only a comparison has a baseline to scale");
        return;
    }

    struct recipe recipe = ui->analysis.recipe;
    recipe.scale = !recipe.scale;
    if (state_change(ui, &recipe))
        state_say(ui, recipe.scale ? "The baseline is scaled to the new total, to compare shapes"
                                   : "The baseline has its own costs");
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
    if (!place.path)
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
