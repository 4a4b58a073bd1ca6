/* A line of typed text at the bottom of the screen. */
#ifndef UI_WIDGETS_PROMPT_H
#define UI_WIDGETS_PROMPT_H

#include "ui/terminal/keys.h"
#include "ui/widgets/completions.h"

/* The prompt only hands it on to the callbacks. */
struct browser;

struct prompt_class {
    /* Optional: sees each key first, and returns true if it took it. */
    bool (*key)(struct browser *browser, key_code key);
    /* Optional: the text has changed and the typing has paused. False if it was interrupted. */
    bool (*changed)(struct browser *browser);
    /* The prompt is closed by then, and its text is still there. */
    void (*accept)(struct browser *browser);
    void (*cancel)(struct browser *browser); /* optional */
};

struct prompt {
    const struct prompt_class *class; /* NULL when there is no prompt */
    const char *label;
    struct buffer text;
    size_t caret;
    bool is_changed;                /* `changed` is due */
    struct buffer note;             /* shown at the end of the line */
    size_t error_at;                /* the offset that the note complains of, or SIZE_MAX */
    struct completions completions; /* `changed` may fill them; Tab, Up and Down go through them */
};

void prompt_open(struct prompt *prompt, const struct prompt_class *class, const char *label,
                 struct text text);
void prompt_free(struct prompt *prompt);
void prompt_handle(struct prompt *prompt, struct browser *browser, key_code key);
/* Runs `changed` if it is due, until the next key is pressed. */
void prompt_catch_up(struct prompt *prompt, struct browser *browser);
/* Returns a pen at the caret. */
struct pen prompt_draw(const struct prompt *prompt, struct pen pen);

#endif
