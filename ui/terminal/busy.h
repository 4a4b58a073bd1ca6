/* Long work: a progress line after a moment, and keys that cancel it. */
#ifndef UI_TERMINAL_BUSY_H
#define UI_TERMINAL_BUSY_H

#include <stdbool.h>

enum patience {
    UNTIL_CANCELLED, /* by ^C, or by Esc or q once the progress line shows */
    UNTIL_ANY_KEY,   /* the key is kept */
    TO_THE_END       /* for work that has nothing to go back to */
};

/* `label` must last until busy_end(). The terminal is started when there is progress to show. */
void busy_begin(const char *label, enum patience patience);

/* Whether the progress line has been drawn over the screen. */
bool busy_is_shown(void);

/* False if the work was cancelled. A ^C that came too late to cancel long work is dropped, as it
 * was not meant to quit. */
bool busy_end(void);

#endif
