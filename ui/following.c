#include "ui/following.h"

#include "base/clock.h"
#include "base/progress.h"
#include "ui/commands/commands.h"
#include "ui/terminal/busy.h"
#include "ui/terminal/keys.h"
#include "ui/terminal/terminal.h"
#include "ui/widgets/page.h"

enum {
    /* An update waits for a lull in the typing, and so never holds up a key that is held. */
    LULL_MILLISECONDS = 150,
    QUIET_MILLISECONDS = 3000
};

/* For an eventlog that is still empty, and so cannot be told from any other file. */
static const char flush_advice[] =
    "A GHC program writes its eventlog only when a 2 MB buffer is full. Link it with -rtsopts, and "
    "run it with +RTS -l --eventlog-flush-interval=1.";

static void draw_waiting(const struct session *session, const char *reason)
{
    struct page page = {0};
    if (reason)
        page_add(&page, "", text_of(reason));
    page_add(&page, "", TEXT(""));
    page_add(&page, "", text_of(flush_advice));
    page_add(&page, "", TEXT(""));
    page_add(&page, "", TEXT("q quits."));

    char *title = string_printf("Waiting for %s", session_title(session));
    const struct area screen = screen_begin();
    page_draw(&page, screen, title, true);
    screen_show(NULL);
    free(title);
    page_free(&page);
}

static bool wants_to_quit(void)
{
    const key_code key = key_wait();
    return key == 'q' || key == 'Q' || key == CONTROL('C');
}

bool following_await_first(struct session *session, struct following *following,
                           struct error *error)
{
    const int descriptor = follower_descriptor(session->follower);

    /* Until a pipe gives its first bytes, its writer may need the terminal, as sudo does. */
    const bool is_piped = strcmp(session->inputs.paths.at[0], "-") == 0;
    if (is_piped)
        follower_await(session->follower, -1);
    else
        follower_await(session->follower, LULL_MILLISECONDS);

    struct snapshot latest = {0};
    for (bool is_stale = true; !latest.document.format && !error->message;) {
        struct snapshot next;
        if (follower_receive(session->follower, &session->functions, &next)) {
            snapshot_free(&latest);
            latest = next;
            is_stale = true;
            if (latest.is_last && latest.error.message)
                fail(error, "%s", latest.error.message);
            continue;
        }

        terminal_start();
        if (is_stale && !follower_is_receiving(session->follower))
            draw_waiting(session, latest.error.message);
        is_stale = key_wait_or(descriptor, -1);
        if (is_stale && wants_to_quit())
            fail(error, "cancelled");
    }

    session->document = latest.document;
    *following = (struct following){.run = latest.run, .last_news = clock_milliseconds()};
    following->state = latest.is_last ? FOLLOW_ENDED : FOLLOW_ON;
    error_clear(&latest.error);
    return !error->message;
}

/* False if a key has cut it short, so that it has to be done again. */
static bool show_snapshot(struct browser *browser, struct snapshot *snapshot)
{
    struct ui_state *ui = &browser->ui;
    struct following *following = &ui->following;
    struct error cause = {0};

    busy_begin("Updating", UNTIL_ANY_KEY);
    bool shown;
    if (snapshot->run == following->run)
        shown = browser_show_growth(browser, &snapshot->document, &cause);
    else
        shown = browser_show_reload(browser, &snapshot->document, session_fingerprint(ui->session),
                                    &cause);
    const bool finished = busy_end() || shown;

    if (shown)
        following->run = snapshot->run;
    else if (finished)
        state_say(ui, "Not updated: %s", cause.message);
    error_clear(&cause);
    return finished;
}

static void take_snapshot(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    struct following *following = &ui->following;
    struct snapshot *snapshot = &following->pending;
    if (following->has_message)
        ui->message.count = 0;

    if (snapshot->error.message)
        state_say(ui, "%s: %s", snapshot->is_last ? "No longer following" : "Waiting",
                  snapshot->error.message);
    else if (!show_snapshot(browser, snapshot))
        return;

    if (snapshot->is_last)
        following->state = FOLLOW_ENDED;
    following->has_message = snapshot->error.message != NULL;
    following->last_news = clock_milliseconds();
    following->has_pending = false;
    snapshot_free(snapshot);
}

/* How long until the user is told why the file may be quiet; -1 for never. */
static int time_until_advice(const struct ui_state *ui)
{
    if (!ui->session->document.why_quiet || ui->following.has_advised)
        return -1;
    return (int)MAX(ui->following.last_news + QUIET_MILLISECONDS - clock_milliseconds(), 0);
}

bool following_update(struct browser *browser)
{
    struct ui_state *ui = &browser->ui;
    struct following *following = &ui->following;

    /* Nothing moves under a question that is being answered, or a page that is being read. */
    if (following->state != FOLLOW_ON || browser->prompt.class || browser_pane_covers_all(browser))
        return false;

    while (!following->has_pending) {
        struct follower *follower = ui->session->follower;
        if (key_wait_or(follower_descriptor(follower), time_until_advice(ui)))
            return false;

        following->has_pending =
            follower_receive(follower, state_functions(ui), &following->pending);
        if (!following->has_pending && time_until_advice(ui) == 0) {
            state_say(ui, "%s", ui->session->document.why_quiet);
            following->has_advised = following->has_message = true;
            return true;
        }
    }

    if (key_wait_or(-1, LULL_MILLISECONDS))
        return false;
    take_snapshot(browser);
    return true;
}

static void start(struct ui_state *ui)
{
    struct session *session = ui->session;
    struct error error = {0};
    if (!session_check_rereadable(session, &error) || !session_follow(session, &error)) {
        state_complain(ui, &error);
        return;
    }

    /* If the file has changed since it was loaded, the first snapshot is a reload. */
    const bool has_changed = session_fingerprint(session) != session->fingerprint;
    ui->following = (struct following){
        .state = FOLLOW_ON, .run = has_changed ? NO_ID : 0, .last_news = clock_milliseconds()};
}

void toggle_following(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    switch (ui->following.state) {
    case FOLLOW_OFF:
        start(ui);
        break;
    case FOLLOW_ON:
        ui->following.state = FOLLOW_PAUSED;
        break;
    case FOLLOW_PAUSED:
        ui->following.state = FOLLOW_ON;
        break;
    case FOLLOW_ENDED:
        state_say(ui, "There is nothing more to follow");
        break;
    }
}
