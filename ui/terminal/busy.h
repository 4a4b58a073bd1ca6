/* Long work: a progress line after a moment, and keys that cancel it. */
#ifndef UI_TERMINAL_BUSY_H
#define UI_TERMINAL_BUSY_H

#include <stdbool.h>

enum patience {
    UNTIL_CANCELLED, /* by ^C, or by Esc or q once the progress line shows */
    UNTIL_ANY_KEY    /* the key is kept */
};

/* `label` must last until busy_end(). The terminal is started when there is progress to show. */
void busy_begin(const char *label, enum patience patience);

/* False if the work was cancelled. */
bool busy_end(void);

#endif
