#include "ui/terminal/terminal.h"

#include "base/buffer.h"
#include "base/fatal.h"
#include "fallback_terminfo.h"
#include "ui/terminal/style.h"

#include <curses.h>
#include <termios.h>
#include <unistd.h>

/* From term.h, whose hundreds of macros take such names as `lines` and `columns`. */
struct term;
extern struct term *set_curterm(struct term *);
extern int del_curterm(struct term *);
extern int setupterm(const char *, int, int *);

enum { ESCAPE_MILLISECONDS = 20 };

volatile sig_atomic_t terminal_interrupted;

static struct {
    FILE *keyboard;
    SCREEN *screen;
    bool needs_fallback;
    volatile sig_atomic_t taken;
    struct termios modes;
    struct sigaction on_suspend, on_quit; /* set aside while another program has the terminal */
    struct buffer reset;                  /* what undoes curses, ready for a signal handler */
} terminal;

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : NULL;
}

bool terminal_is_usable(void)
{
    const char *name = getenv("TERM");
    if (!isatty(STDOUT_FILENO) || !name || !*name || strcmp(name, "dumb") == 0)
        return false;
    int status;
    terminal.needs_fallback = setupterm(name, STDOUT_FILENO, &status) != OK;
    if (!terminal.needs_fallback) {
        const bool addressable = capability("cup") != NULL;
        del_curterm(set_curterm(NULL));
        if (!addressable)
            return false;
    }
    terminal.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    return terminal.keyboard != NULL;
}

/* ncurses reads a compiled description from TERMINFO itself, which an editor must not inherit. */
static SCREEN *open_with_fallback(void)
{
    const char *setting = getenv("TERMINFO");
    char *users = setting ? text_copy(text_of(setting)) : NULL;
    setenv("TERMINFO", FALLBACK_TERMINFO, true);
    SCREEN *screen = newterm("proftui-fallback", stdout, terminal.keyboard);
    if (users)
        setenv("TERMINFO", users, true);
    else
        unsetenv("TERMINFO");
    free(users);
    return screen;
}

static void give_back_at_once(void)
{
    if (!terminal.taken)
        return;
    terminal.taken = false;
    if (write(STDOUT_FILENO, terminal.reset.at, terminal.reset.count) >= 0)
        tcsetattr(terminal_keyboard(), TCSANOW, &terminal.modes);
}

static void prepare_reset(void)
{
    static const char *const names[] = {"sgr0", "op", "cnorm", "rmkx", "rmcup"};
    /* CAN ends a control sequence that the signal cut in half. */
    buffer_add_string(&terminal.reset, capability("rmcup") ? "\x18" : "\x18\r\n");
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct text sequence = text_of(capability(names[i]) ? capability(names[i]) : "");
        buffer_add(&terminal.reset, text_take_until(&sequence, '$')); /* without any padding */
    }
}

static void note_interrupt(int number)
{
    (void)number;
    terminal_interrupted = true;
}

void terminal_start(void)
{
    if (terminal.screen)
        return;
    tcgetattr(terminal_keyboard(), &terminal.modes);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    terminal.screen =
        terminal.needs_fallback ? open_with_fallback() : newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.screen) {
        fputs("proftui: cannot set up this terminal; --report prints without one\n", stderr);
        exit(EXIT_FAILURE);
    }
    prepare_reset();
    fatal_on_exit(give_back_at_once);
    terminal.taken = true;
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, true);
    idlok(stdscr, true);
    typeahead(-1);
    set_escdelay(ESCAPE_MILLISECONDS);
    curs_set(0);
    styles_start();
}

bool terminal_is_started(void)
{
    return terminal.screen != NULL;
}

void terminal_pause(void)
{
    endwin();
    terminal.taken = false;

    /* The keyboard's signals reach both programs. ^Z must stop this one without curses' handler
     * touching the screen, and ^\ is meant for the other alone. */
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &terminal.on_suspend);
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = SIG_IGN}, &terminal.on_quit);
}

void terminal_resume(void)
{
    sigaction(SIGTSTP, &terminal.on_suspend, NULL);
    sigaction(SIGQUIT, &terminal.on_quit, NULL);

    terminal.taken = true;
    terminal_interrupted = false;
    clearok(curscr, true);
    refresh();
}

void terminal_stop(void)
{
    if (terminal.taken)
        terminal_pause();
}

int terminal_keyboard(void)
{
    return fileno(terminal.keyboard);
}
