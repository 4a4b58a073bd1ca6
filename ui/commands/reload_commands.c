/* Showing a file as it is now, and comparing with the last load. */
#include "session/carried_selection.h"
#include "ui/commands/commands.h"
#include "ui/tabs/tabs.h"
#include "ui/terminal/busy.h"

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

static bool analyse_new_document(struct browser *browser, struct buffer *dropped,
                                 struct error *error)
{
    struct ui_state *ui = &browser->ui;
    const struct recipe old_recipe = recipe_for_reload(ui);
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
    if (!analyse_new_document(browser, &dropped, error)) {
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

void reload(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    if (ui->following.state == FOLLOW_ON || ui->following.state == FOLLOW_PAUSED) {
        ui->following.state = FOLLOW_ON;
        state_say(ui, "The file is being followed, and reloads by itself");
        return;
    }

    struct document spare = {0};
    struct error cause = {0};
    const uint64_t fingerprint = session_fingerprint(ui->session);

    busy_begin("Reloading", UNTIL_CANCELLED);
    if (!session_load_again(ui->session, &spare, &cause) ||
        !browser_show_reload(browser, &spare, fingerprint, &cause)) {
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
    if (!ui->session->baseline.format && !ui->session->document.baseline) {
        state_say(ui, "There is nothing to compare with: run the program again and press R first");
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
