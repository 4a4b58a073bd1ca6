/* A tab or a pane: a small table of callbacks over a state of its own. No widget outlives the
 * document that it was opened on, so its state may point into that, unless it says otherwise. */
#ifndef UI_STATE_WIDGET_H
#define UI_STATE_WIDGET_H

#include "model/functions.h"
#include "ui/terminal/pen.h"
#include "ui/widgets/action.h"

struct ui_state;

struct widget {
    const char *name;
    const char *hints; /* "key meaning" pairs for the bottom line, separated by commas */
    size_t state_size; /* the state starts zeroed */

    void (*draw)(struct ui_state *ui, void *state, struct area area, bool focused);
    /* False for an action that is not this widget's. */
    bool (*act)(struct ui_state *ui, void *state, enum action action);

    /* The rest are optional. */
    void (*close)(void *state);
    /* The function under the cursor, or NO_ID. */
    function_id (*selected)(struct ui_state *ui, void *state);

    /* For a tab: moving the cursor to a function, and the line about the cursor's row. */
    void (*select)(struct ui_state *ui, void *state, function_id function);
    void (*status)(struct ui_state *ui, void *state, struct pen *pen);
    /* If its rows are not functions: says what the search has found in them. Otherwise false. */
    bool (*describe_matches)(struct ui_state *ui, void *state, struct buffer *out);

    /* It stays open while a followed file grows, and drops what it knew when `generation` changes.
     */
    bool outlives_growth;

    /* For a pane. One that returns false does not open, and has said why. */
    bool (*open)(struct ui_state *ui, void *state);
    int least_width;       /* it stands beside the tab only if it can be this wide there */
    bool outlives_reload;  /* it stays open, and drops what it knew when `generation` changes */
    bool covers_all;       /* it takes the whole screen */
    bool takes_focus;      /* it gets the keys when it opens */
    bool closes_on_choice; /* after it has acted on Enter, or on the key that sorts */
};

/* A tab's number is its key. */
enum { TAB_TREE = 1, TAB_INVERTED, TAB_FLAT, TAB_FLAME, TAB_TIMELINE = 6, LAST_TAB = 9 };

struct tab {
    const struct widget *widget;
    void *state;
    const char *name, *hints; /* literals */
    unsigned number;
    bool ignores_filters; /* it shows the file as it was loaded */
    bool follows_time;    /* but only the time that is chosen */
    bool shows_census;    /* with it on show, the profile is the heap's */
};

/* Ends a widget, which may be NULL, and frees its state. */
static inline void widget_close(const struct widget *widget, void *state)
{
    if (widget && widget->close)
        widget->close(state);
    free(state);
}

#endif
