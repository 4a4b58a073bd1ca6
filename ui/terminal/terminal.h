/* Taking the terminal and giving it back as it was, however the program ends. */
#ifndef UI_TERMINAL_TERMINAL_H
#define UI_TERMINAL_TERMINAL_H

#include <signal.h>
#include <stdbool.h>

/* Whether output goes to a terminal that can move its cursor, and there is a keyboard. */
bool terminal_is_usable(void);

/* Both are harmless when repeated. */
void terminal_start(void);
void terminal_stop(void);
bool terminal_is_started(void);

/* Lends the terminal to another program, and takes it back. */
void terminal_pause(void);
void terminal_resume(void);

int terminal_keyboard(void);

/* Set by ^C; whoever acts on it clears it. */
extern volatile sig_atomic_t terminal_interrupted;

#endif
