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

/* What a key may change before the long work that shows it. */
struct view_choice {
    uint32_t generation;
    const struct tab *tab;
    const struct widget *pane;
    struct order orders[OUTLINE_COUNT];
    bool flame_is_inverted;
};

static struct view_choice choice_of(const struct browser *browser)
{
    const struct ui_state *ui = &browser->ui;
    struct view_choice choice = {.generation = ui->generation,
                                 .tab = ui->tab,
                                 .pane = browser->pane.widget,
                                 .flame_is_inverted = ui->flame_is_inverted};
    memcpy(choice.orders, ui->orders, sizeof choice.orders);
    return choice;
}

static bool shows_other_widgets(const struct browser *browser, const struct view_choice *before)
{
    const struct view_choice now = choice_of(browser);
    return now.generation != before->generation || now.tab != before->tab ||
           now.pane != before->pane || now.flame_is_inverted != before->flame_is_inverted;
}

static void go_back(struct browser *browser, const struct view_choice *before)
{
    struct ui_state *ui = &browser->ui;
    ui->tab = before->tab;
    ui->flame_is_inverted = before->flame_is_inverted;

    /* Even a sort that came to its end is taken back. */
    for (size_t view = 0; view < OUTLINE_COUNT; view++) {
        if (ui->outlines[view] && !orders_equal(&ui->orders[view], &before->orders[view]))
            ui->outlines[view]->rows->is_spoiled = true;
        ui->orders[view] = before->orders[view];
    }

    /* A pane that the key has opened may hold only a part of its figures. */
    if (browser->pane.widget && browser->pane.widget != before->pane)
        browser_close_pane(browser);
    state_say(ui, "Cancelled");
}

static void draw(struct browser *browser)
{
    busy_begin("Working", TO_THE_END);
    state_recover(&browser->ui);
    browser_draw(browser);
    busy_end();

    if (busy_is_shown())
        browser_draw(browser);
}

static void handle(struct browser *browser, key_code key)
{
    if (key == RESIZE_KEY || key == UNKNOWN_KEY)
        return;

    struct ui_state *ui = &browser->ui;
    state_recover(ui);
    const struct view_choice before = choice_of(browser);
    ui->message.count = 0;

    busy_begin("Working", UNTIL_CANCELLED);
    if (browser->prompt.class)
        prompt_handle(&browser->prompt, browser, key);
    else
        dispatch(browser, key);

    /* Widgets learn their size and their rows as they are drawn, and keys typed ahead need both. */
    if (shows_other_widgets(browser, &before))
        browser_compose(browser);
    if (busy_end())
        return;

    /* A new analysis that is complete stays, though its view was not. */
    if (ui->generation == before.generation)
        go_back(browser, &before);

    /* What a widget has worked out since the cancel may be only a part. */
    ui->generation++;
    draw(browser);
}

void browse(struct session *session, const struct opening_state *opening)
{
    struct browser browser = {
        .origins.functions = &session->functions, .keys = &key_table, .carried = NO_ID};
    terminal_start();
    start(&browser.ui, session, opening);
    browser.ui.origins = &browser.origins;
    draw(&browser);

    for (;;) {
        while (following_update(&browser))
            draw(&browser);

        handle(&browser, key_wait());
        if (browser.quitting)
            break;

        /* Held keys never queue up behind a search or behind drawing. */
        if (!key_is_waiting())
            prompt_catch_up(&browser.prompt, &browser);
        if (!key_is_waiting())
            draw(&browser);
    }

    terminal_stop();
    stop(&browser);
}
