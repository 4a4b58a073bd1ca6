/* Showing a file as it is now, and comparing with the last load. */
#include "session/carried_selection.h"
#include "ui/commands/commands.h"
#include "ui/tabs/tabs.h"
#include "ui/terminal/busy.h"

#include <glob.h>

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

/* A widget that points into the document that it was opened on is opened again, and may then
 * refuse, for the file may be of another kind now. `successors` is NULL if it is the same run,
 * which has only grown. */
static void show_new_document(struct browser *browser, struct analysis *analysis,
                              const struct successors *successors)
{
    struct ui_state *ui = &browser->ui;
    const char *tab = ui->tab->name;
    const struct widget *pane = browser->pane.widget;
    const bool pane_focused = browser->pane_focused;
    const bool pane_stays =
        pane && (pane->outlives_reload || (!successors && pane->outlives_growth));
    if (!pane_stays)
        browser_close_pane(browser);

    state_adopt(ui, analysis);
    ui->document_version++;
    if (successors) {
        history_follow(ui, successors);
        tabs_close(ui);
    }

    tabs_open(ui, tab);
    if (pane && !browser->pane.widget)
        browser_open_pane(browser, pane);
    browser->pane_focused = pane_focused && browser->pane.widget;
}

bool browser_show_growth(struct browser *browser, struct document *spare, struct error *error)
{
    struct session *session = browser->ui.session;
    swap_documents(&session->document, spare);

    const struct recipe recipe = recipe_for_reload(&browser->ui);
    struct analysis analysis = {0};
    if (!analysis_run(&analysis, session, &recipe, NULL, error)) {
        swap_documents(&session->document, spare);
        return false;
    }

    show_new_document(browser, &analysis, NULL);
    return true;
}

static bool analyse_new_document(struct browser *browser, struct recipe old_recipe,
                                 struct buffer *dropped, struct error *error)
{
    struct ui_state *ui = &browser->ui;
    struct recipe recipe = recipe_copy(&old_recipe);
    selection_carry_over(ui->session, &recipe, dropped);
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
bool browser_show_reload(struct browser *browser, struct document *spare, uint64_t fingerprint,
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

    struct buffer dropped = {0};
    if (!analyse_new_document(browser, recipe_for_reload(ui), &dropped, error)) {
        vec_free(&dropped);
        if (keeps_previous)
            swap_documents(&session->baseline, spare);
        swap_documents(&session->document, spare);
        return false;
    }

    session->fingerprint = fingerprint;
    if (dropped.count)
        state_say(ui, "Reloaded, without what this run lacks: %s", buffer_string(&dropped));
    else if (is_unchanged)
        state_say(ui, "Reloaded; the file has not changed");
    else if (keeps_previous && !ui->analysis.recipe.compare)
        state_say(ui, "Reloaded; D compares with the previous load");
    else
        state_say(ui, "Reloaded");
    vec_free(&dropped);
    return true;
}

static bool is_following(const struct ui_state *ui)
{
    return ui->following.state == FOLLOW_ON || ui->following.state == FOLLOW_PAUSED;
}

static bool load_again(struct browser *browser, struct error *error)
{
    struct session *session = browser->ui.session;
    struct document spare = {0};
    struct error cause = {0};
    const uint64_t fingerprint = session_fingerprint(session);

    busy_begin("Reloading", UNTIL_CANCELLED);
    const bool done = session_load_again(session, &spare, &cause) &&
                      browser_show_reload(browser, &spare, fingerprint, &cause);
    if (!done)
        fail(error, "Not reloaded: %s", cause.message);

    error_clear(&cause);
    document_free(&spare);
    return done;
}

void reload(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    struct error error = {0};
    if (is_following(ui)) {
        ui->following.state = FOLLOW_ON;
        state_say(ui, "The file is being followed, and reloads by itself");
    } else if (!load_again(browser, &error)) {
        state_complain(ui, &error);
    }
}

void reload_with(struct browser *browser, struct load_options options, struct error *error)
{
    struct ui_state *ui = &browser->ui;
    if (is_following(ui)) {
        fail(error, "While a file is followed, it is read with the options that it began with");
        return;
    }

    const struct load_options old = ui->session->inputs.options;
    ui->session->inputs.options = options;
    if (load_again(browser, error))
        state_say(ui, "Reloaded with that option");
    else
        ui->session->inputs.options = old;
}

/* A name that matches nothing stays as it is, so that the reader says what is wrong with it. */
static struct inputs baseline_named(struct ui_state *ui, const char *pattern)
{
    const struct session *session = ui->session;
    struct inputs inputs = {.options = session->inputs.options};
    if (session->baseline_inputs.options.executable)
        inputs.options.executable = session->baseline_inputs.options.executable;

    glob_t found;
    if (glob(pattern, GLOB_NOCHECK, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const struct text path = text_of(found.gl_pathv[i]);
            vec_push(&inputs.paths, functions_keep(state_functions(ui), path));
        }
        globfree(&found);
    }
    return inputs;
}

/* `spare` takes the place of the session's baseline, and is left with one to be freed. */
static bool show_baseline(struct browser *browser, struct document *spare, struct error *error)
{
    struct ui_state *ui = &browser->ui;
    struct session *session = ui->session;
    swap_documents(&session->baseline, spare);

    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    recipe.compare = true;
    recipe.base_census = NO_CENSUS;
    recipe.shows_census |= session->document.heap.breakdown && !session->baseline.profile;
    selection_forget_ids(state_functions(ui), &recipe.filters);

    struct buffer dropped = {0};
    const bool done = analyse_new_document(browser, recipe, &dropped, error);
    if (!done)
        swap_documents(&session->baseline, spare);
    else if (dropped.count)
        state_say(ui, "Compared, without what does not fit: %s", buffer_string(&dropped));

    vec_free(&dropped);
    vec_free(&recipe.filters);
    return done;
}

void compare_with_files(struct browser *browser, const char *pattern, struct error *error)
{
    struct ui_state *ui = &browser->ui;
    struct session *session = ui->session;
    const struct inputs old = session->baseline_inputs;
    session->baseline_inputs = baseline_named(ui, pattern);

    struct document spare = {0};
    busy_begin("Loading", UNTIL_CANCELLED);
    if (session_load_baseline(session, &spare, error) && show_baseline(browser, &spare, error)) {
        vec_free(&browser->chosen_baseline.paths);
        browser->chosen_baseline = session->baseline_inputs;
        if (ui->tab->ignores_filters)
            state_show_tab(ui, TAB_FLAT);
    } else {
        vec_free(&session->baseline_inputs.paths);
        session->baseline_inputs = old;
    }
    document_free(&spare);
}

void toggle_comparison(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (!ui->session->baseline.format && !ui->session->document.baseline) {
        state_say(ui, "There is nothing to compare with: type :diff FILE, or run the program again "
                      "and press R first");
        return;
    }

    struct recipe recipe = recipe_copy(&ui->analysis.recipe);
    recipe.compare = !recipe.compare;
    recipe.base_census = NO_CENSUS;
    if (recipe.compare)
        selection_forget_ids(state_functions(ui), &recipe.filters);

    if (state_change(ui, &recipe) && recipe.compare && ui->tab->ignores_filters)
        state_show_tab(ui, TAB_FLAT);
    vec_free(&recipe.filters);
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
