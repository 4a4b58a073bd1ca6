#include "ui/terminal/keys.h"

#include "base/clock.h"
#include "base/fatal.h"
#include "base/memory.h"
#include "ui/terminal/terminal.h"

#include <curses.h>
#include <poll.h>
#include <string.h>
#include <time.h>

/* How long a slow link may take over the rest of a key's sequence. */
enum { SLOW_LINK_MILLISECONDS = 700 };

static struct {
    key_code waiting[256];
    size_t count;
    int64_t last_escape; /* when a lone Esc was last read */
} keys;

static key_code from_curses(wint_t code)
{
    static const key_code pairs[][2] = {
        {KEY_UP, UP_KEY},         {KEY_DOWN, DOWN_KEY},           {KEY_LEFT, LEFT_KEY},
        {KEY_RIGHT, RIGHT_KEY},   {KEY_HOME, HOME_KEY},           {KEY_END, END_KEY},
        {KEY_PPAGE, PAGE_UP_KEY}, {KEY_NPAGE, PAGE_DOWN_KEY},     {KEY_DC, DELETE_KEY},
        {KEY_ENTER, ENTER_KEY},   {KEY_BACKSPACE, BACKSPACE_KEY}, {KEY_RESIZE, RESIZE_KEY}};
    for (size_t i = 0; i < LENGTH(pairs); i++)
        if ((wint_t)pairs[i][0] == code)
            return pairs[i][1];
    return UNKNOWN_KEY;
}

/* Reading from a window refreshes it, so keys come from a pad: nothing half-drawn is sent. */
static key_code read_one(int patience)
{
    static WINDOW *pad;
    if (!pad)
        keypad(pad = memory_checked(newpad(1, 1)), true);
    wint_t code;
    wtimeout(pad, patience);
    const int status = wget_wch(pad, &code);
    if (status != OK)
        return status == KEY_CODE_YES ? from_curses(code) : NO_KEY;
    return code == '\n'   ? ENTER_KEY
           : code == '\b' ? BACKSPACE_KEY
           : code         ? (key_code)code
                          : UNKNOWN_KEY;
}

/* The rest of a sequence that terminfo does not list, or that came too slowly for curses. */
static key_code finish_sequence(key_code next)
{
    static const key_code by_letter[] = {UP_KEY,      DOWN_KEY, RIGHT_KEY,   LEFT_KEY,
                                         UNKNOWN_KEY, END_KEY,  UNKNOWN_KEY, HOME_KEY};
    static const key_code by_digit[] = {HOME_KEY,    UNKNOWN_KEY,   DELETE_KEY, END_KEY,
                                        PAGE_UP_KEY, PAGE_DOWN_KEY, HOME_KEY,   END_KEY};
    const key_code first = next;
    int length = 0;
    for (; next >= ' ' && next < '@'; length++)
        next = read_one(SLOW_LINK_MILLISECONDS);
    if (next >= 'A' && next <= 'H')
        return by_letter[next - 'A'];
    return next == '~' && length == 1 && first >= '1' && first <= '8' ? by_digit[first - '1']
                                                                      : UNKNOWN_KEY;
}

static void queue(key_code key)
{
    if (key != NO_KEY && keys.count < LENGTH(keys.waiting))
        keys.waiting[keys.count++] = key;
}

static bool opens_sequence(key_code key)
{
    return key == '[' || key == 'O';
}

/* Esc cannot wait for a slow link. When the rest of an arrow key follows it late, the two bytes
 * arrive together, as no typist's would, and are still taken for the arrow. */
static void take(key_code key)
{
    const bool is_late =
        opens_sequence(key) && clock_milliseconds() - keys.last_escape < SLOW_LINK_MILLISECONDS;
    key_code next = key == ESCAPE_KEY || is_late ? read_one(is_late ? 10 : 0) : NO_KEY;
    for (; key == ESCAPE_KEY && next == ESCAPE_KEY; next = read_one(0))
        queue(ESCAPE_KEY);
    keys.last_escape = key == ESCAPE_KEY && next == NO_KEY ? clock_milliseconds() : 0;
    if (key == ESCAPE_KEY && opens_sequence(next)) {
        queue(finish_sequence(read_one(SLOW_LINK_MILLISECONDS)));
    } else if (is_late && ((next >= 'A' && next <= 'H') || next == '5' || next == '6')) {
        queue(finish_sequence(next));
    } else {
        queue(key);
        queue(next);
    }
}

/* A dropped connection shows here even when SIGHUP is ignored. */
/* `other` is a descriptor that also ends the wait, or -1. */
static void watch_keyboard(int other, const struct timespec *patience, const sigset_t *mask)
{
    struct pollfd watched[] = {{.fd = terminal_keyboard(), .events = POLLIN},
                               {.fd = other, .events = POLLIN}};
    if (ppoll(watched, LENGTH(watched), patience, mask) > 0 &&
        watched[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        fatal_signal(SIGHUP);
}

bool key_is_waiting(void)
{
    watch_keyboard(-1, &(struct timespec){0}, NULL);
    for (key_code key; keys.count < LENGTH(keys.waiting) / 2 && (key = read_one(0)) != NO_KEY;)
        take(key);
    if (terminal_interrupted)
        queue(CONTROL('C'));
    terminal_interrupted = false;
    return keys.count > 0;
}

static void forget(size_t count)
{
    keys.count -= count;
    memmove(keys.waiting, keys.waiting + count, keys.count * sizeof *keys.waiting);
}

bool key_wait_or(int descriptor, int milliseconds)
{
    /* These wake the sleep; held back until then, none can slip in just before it. */
    sigset_t waking, usual;
    sigemptyset(&waking);
    sigaddset(&waking, SIGINT);
    sigaddset(&waking, SIGWINCH);
    sigprocmask(SIG_BLOCK, &waking, &usual);

    const struct timespec patience = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    if (!keys.count && !key_is_waiting())
        watch_keyboard(descriptor, milliseconds < 0 ? NULL : &patience, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return keys.count || key_is_waiting();
}

key_code key_wait(void)
{
    while (!key_wait_or(-1, -1))
        continue;

    const key_code key = keys.waiting[0];
    forget(1);
    return key;
}

bool key_discard_through(key_code key)
{
    for (size_t i = 0; i < keys.count; i++) {
        if (keys.waiting[i] == key) {
            forget(i + 1);
            return true;
        }
    }
    return false;
}
