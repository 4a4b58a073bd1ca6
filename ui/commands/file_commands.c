/* From the profile to the code and back: the editor, reloading, and comparing with the last load.
 */
#include "session/source_file.h"
#include "ui/commands/commands.h"
#include "ui/panes/source_pane.h"
#include "ui/terminal/busy.h"
#include "ui/terminal/terminal.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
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

/* The previous load becomes the baseline, unless --diff or the file itself has given one. An
 * earlier run may exist nowhere else, so it never gives way to a second copy of this one. */
static bool adopt_document(struct browser *browser, struct document *spare, uint64_t fingerprint,
                           struct error *error)
{
    struct session *session = browser->session;
    const bool is_unchanged = fingerprint == session->fingerprint;
    const bool keeps_previous = !session->baseline_inputs.paths.count && !spare->baseline &&
                                !(is_unchanged && session->baseline.format);
    struct analysis analysis = {0};
    swap_documents(&session->document, spare);
    if (keeps_previous)
        swap_documents(&session->baseline, spare);
    const struct recipe recipe = recipe_for_reload(browser);
    if (analysis_run(&analysis, session, &recipe, NULL, error)) {
        browser_close_tabs(browser);
        state_adopt(browser, &analysis);
        browser_open_tabs(browser);
        session->fingerprint = fingerprint;
        browser_say(browser, is_unchanged ? "Reloaded; the file has not changed"
                             : keeps_previous && !recipe.compare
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
    if (state_change(browser, &recipe) && recipe.compare && browser->tab == TAB_OWN)
        browser->tab = TAB_FLAT;
}

static const char *editor_command(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : "vi";
}

/* The shell reads only the user's own setting, which may have options in it. The path is a
 * positional parameter, so nothing in it is ever interpreted. Returns the exit status, or -1. */
static int run_editor(char *path, uint32_t line)
{
    char shell[] = "sh", option[] = "-c";
    char *script = string_printf("%s \"$@\"", editor_command()),
         *line_option = string_printf("+%u", MAX(line, 1));
    char *const arguments[] = {shell, option, script, shell, line_option, path, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, terminal_keyboard(), STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, "/bin/sh", &files, &attributes, arguments, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    free(script);
    free(line_option);
    return status != -1 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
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
    const int status = run_editor(path, line ? line : span.first_line);
    terminal_resume();
    /* The file may have changed under the source pane. */
    browser->generation++;
    if (status != 0)
        browser_say(browser, "The editor (%s) failed; $VISUAL or $EDITOR chooses another",
                    editor_command());
    free(path);
}
