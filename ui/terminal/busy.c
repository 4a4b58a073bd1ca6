#include "ui/terminal/busy.h"

#include "base/clock.h"
#include "base/progress.h"

#include "ui/terminal/keys.h"
#include "ui/terminal/pen.h"
#include "ui/terminal/terminal.h"

enum { QUIET_MILLISECONDS = 150, LOOK_MILLISECONDS = 8, DRAW_MILLISECONDS = 100, BAR_WIDTH = 20 };

static struct busy {
    const char *label;
    enum patience patience;
    int64_t start, next_look, next_draw;
    bool shown;
} busy;

static void draw(uint64_t done, uint64_t total)
{
    const char *hint = busy.patience == TO_THE_END ? " " : "  Esc cancels";
    const struct area screen = screen_area();
    struct pen pen = pen_on(screen, screen.height - 1);
    struct pen end = pen_take_end(&pen, (int)strlen(hint) + (total ? BAR_WIDTH + 8 : 10));
    pen_printf(&pen, STYLE_STRONG, " %s", busy.label);
    pen_fill(&pen, STYLE_PLAIN);
    if (total) {
        const double share = (double)MIN(done, total) / (double)total;
        pen_string(&end, STYLE_QUIET, " [");
        pen_bar(&end, STYLE_BAR, share, BAR_WIDTH);
        pen_printf(&end, STYLE_QUIET, "] %3d%%", (int)(100 * share));
    } else if (done >= 1000000) {
        pen_printf(&end, STYLE_QUIET, "%9.1fM", (double)done / 1e6);
    } else {
        pen_printf(&end, STYLE_QUIET, "%8.1f s", (double)(clock_milliseconds() - busy.start) / 1e3);
    }
    pen_string(&end, STYLE_QUIET, hint);
    screen_show(NULL);
    busy.shown = true;
}

static bool watch(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    const int64_t now = clock_milliseconds();
    if (now < busy.next_look)
        return true;
    busy.next_look = now + LOOK_MILLISECONDS;
    /* Until a pipe gives its first bytes, its writer may need the terminal, as sudo does. */
    if (now >= busy.next_draw && (done > 0 || terminal_is_started())) {
        terminal_start();
        draw(done, total);
        busy.next_draw = now + DRAW_MILLISECONDS;
    }
    if (busy.patience == TO_THE_END || !terminal_is_started() || !key_is_waiting())
        return true;
    return busy.patience == UNTIL_CANCELLED && !key_discard_through(CONTROL('C')) &&
           !(busy.shown && (key_discard_through(ESCAPE_KEY) || key_discard_through('q')));
}

void busy_begin(const char *label, enum patience patience)
{
    const int64_t now = clock_milliseconds();
    busy = (struct busy){.label = label,
                         .patience = patience,
                         .start = now,
                         .next_look = now + LOOK_MILLISECONDS,
                         .next_draw = now + QUIET_MILLISECONDS};
    progress_watch(watch, NULL);
}

bool busy_is_shown(void)
{
    return busy.shown;
}

bool busy_end(void)
{
    const bool finished = !progress_cancelled();
    progress_watch(NULL, NULL);

    const bool was_long = clock_milliseconds() - busy.start >= QUIET_MILLISECONDS;
    if (was_long && finished && busy.patience != UNTIL_ANY_KEY && terminal_is_started() &&
        key_is_waiting())
        key_discard_through(CONTROL('C'));
    return finished;
}
