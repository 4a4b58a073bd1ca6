/* The loop that reads keys and draws. */
#include "ui/ui.h"

#include "ui/actions.h"
#include "ui/following.h"
#include "ui/screen.h"
#include "ui/state/history.h"
#include "ui/state/time_state.h"
#include "ui/tabs/columns.h"
#include "ui/tabs/tabs.h"

#define USUAL_MIN 0.1

static void start(struct ui_state *ui, struct session *session, const struct opening_state *opening)
{
    *ui = (struct ui_state){.session = session,
                            .source_folder = opening->source_folder,
                            .min = opening->min < 0 ? USUAL_MIN : opening->min,
                            .following = opening->following,
                            .all_frames = opening->all_frames,
                            .cutoff = opening->cutoff};
    state_adopt(ui, opening->analysis);
    state_set_metric(ui, opening->metric);
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        ui->orders[view] = opening->orders[view];

    if (filters_have(&ui->analysis.recipe.filters, FILTER_NO_RUNTIME))
        ui->share = SHARE_OF_ROOT;

    history_start(ui);
    tabs_open(ui, NULL);

    if (opening->warnings->count)
        state_say(ui, "%s", opening->warnings->listed.at[0]);

    struct error error = {0};
    if (opening->columns)
        columns_set(ui, opening->columns, &error);
    if (opening->function && !error.message)
        state_select_named(ui, opening->function, &error);
    if (error.message)
        state_complain(ui, &error);
}

static void stop(struct browser *browser)
{
    browser_close_pane(browser);
    prompt_free(&browser->prompt);
    tabs_close(&browser->ui);
    history_free(&browser->ui);
    time_state_free(&browser->ui);
    state_free(&browser->ui);
    origins_free(&browser->origins);
    vec_free(&browser->chosen_baseline.paths);
}

static void handle(struct browser *browser, key_code key)
{
    if (key == RESIZE_KEY || key == UNKNOWN_KEY)
        return;

    struct ui_state *ui = &browser->ui;
    const uint32_t generation = ui->generation;
    const struct tab *tab = ui->tab;
    const struct widget *pane = browser->pane.widget;
    ui->message.count = 0;

    busy_begin("Working", UNTIL_CANCELLED);
    if (browser->prompt.class)
        prompt_handle(&browser->prompt, browser, key);
    else
        dispatch(browser, key);

    /* Widgets learn their size and their rows as they are drawn, and keys typed ahead need both. */
    if (ui->generation != generation || ui->tab != tab || browser->pane.widget != pane)
        browser_compose(browser);

    const bool finished = busy_end();
    if (!finished && ui->generation == generation)
        state_say(ui, "Cancelled");
}

void browse(struct session *session, const struct opening_state *opening)
{
    struct browser browser = {
        .origins.functions = &session->functions, .keys = &key_table, .carried = NO_ID};
    terminal_start();
    start(&browser.ui, session, opening);
    browser.ui.origins = &browser.origins;
    browser_draw(&browser);

    for (;;) {
        while (following_update(&browser))
            browser_draw(&browser);

        handle(&browser, key_wait());
        if (browser.quitting)
            break;

        /* Held keys never queue up behind a search or behind drawing. */
        if (!key_is_waiting())
            prompt_catch_up(&browser.prompt, &browser);
        if (!key_is_waiting())
            browser_draw(&browser);
    }

    terminal_stop();
    stop(&browser);
}
