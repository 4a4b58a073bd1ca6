/* The clipboard of the user's terminal, which may be behind tmux, screen or ssh. */
#ifndef UI_TERMINAL_CLIPBOARD_H
#define UI_TERMINAL_CLIPBOARD_H

#include "base/text.h"

/* A terminal never answers a request to copy, so only tmux can tell that it worked. */
enum clipboard_outcome {
    CLIPBOARD_IN_TMUX,     /* in tmux's paste buffer, and passed on to its terminal */
    CLIPBOARD_SENT,        /* to the terminal, as OSC 52 */
    CLIPBOARD_SENT_TO_FAR, /* the same, perhaps to a tmux on the other side of ssh */
    CLIPBOARD_TOO_LONG
};

enum clipboard_outcome clipboard_copy(struct text text);

#endif
