/* A tab or a pane: a small table of callbacks over a state of its own. */
#ifndef UI_WIDGET_H
#define UI_WIDGET_H

#include "model/functions.h"
#include "ui/actions.h"
#include "ui/terminal/pen.h"

struct widget {
    const char *name;
    const char *hints; /* "key meaning" pairs for the bottom line, separated by commas */
    size_t state_size; /* the state starts zeroed */
    bool covers_all;   /* a pane that takes the whole screen */
    bool takes_focus;  /* a pane that gets the keys when it opens */
    /* Optional. A pane that returns false does not open, and has said why. */
    bool (*open)(struct browser *browser, void *state);
    void (*close)(void *state); /* optional */
    void (*draw)(struct browser *browser, void *state, struct area area, bool focused);
    /* False for an action that is not this widget's. */
    bool (*act)(struct browser *browser, void *state, enum action action);
    /* Optional: the function under the cursor, or NO_ID; and moving the cursor to one. */
    function_id (*selected)(struct browser *browser, void *state);
    void (*select)(struct browser *browser, void *state, function_id function);
    /* Optional, for a tab: the line about its cursor's row. */
    void (*status)(struct browser *browser, void *state, struct pen *pen);
    /* Optional, for a tab whose rows are not functions: says what the search has found in them,
     * or returns false. */
    bool (*describe_matches)(struct browser *browser, void *state, struct buffer *out);
};

/* Ends a widget, which may be NULL, and frees its state. */
static inline void widget_close(const struct widget *widget, void *state)
{
    if (widget && widget->close)
        widget->close(state);
    free(state);
}

extern const struct widget tree_tab, inverted_tab, flat_tab, flame_tab;
extern const struct widget callers_pane, source_pane, details_pane, threads_pane, help_pane,
    warnings_pane;

#endif
