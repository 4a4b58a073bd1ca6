/* What keys stand for. ui/actions.c has the table. */
#ifndef UI_WIDGETS_ACTION_H
#define UI_WIDGETS_ACTION_H

#include "ui/terminal/keys.h"

#include <stddef.h>

struct browser;
struct ui_state;

/* Something that a profile may have; see state/traits.h. */
typedef bool trait(const struct ui_state *ui);

/* What a pane or a tab may answer in its own way, before any general handler is asked. */
enum action {
    ACTION_GENERAL,
    ACTION_DOWN,
    ACTION_UP,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_HALF_DOWN,
    ACTION_HALF_UP,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_NEXT_SIBLING,
    ACTION_PREVIOUS_SIBLING,
    ACTION_RIGHT,
    ACTION_LEFT,
    ACTION_ENTER,
    ACTION_MARK,
    ACTION_UNDO,
    ACTION_OPEN_ALL,
    ACTION_CLOSE_ALL,
    ACTION_FOLD,
    ACTION_HOT_PATH,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_EARLIER,
    ACTION_LATER,
    ACTION_EARLIER_SPAN,
    ACTION_LATER_SPAN,
    ACTION_MAGNIFY,
    ACTION_SHRINK,
    ACTION_BASELINE,
    ACTION_BACK,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_BEST_MATCH /* has no key: a search asks for it as the user types */
};

struct binding {
    const char *section; /* the heading above it in the help, or NULL */
    const char *name;    /* what ":" runs it by, or NULL; that of the option that does the same */
    const char *label;   /* its keys, for people */
    key_code keys[4];
    const char *help;
    enum action action;
    void (*handler)(struct browser *browser, int argument);
    int argument;
    trait *applies; /* if it is false, the help leaves the key out; NULL for always */
};

struct key_table {
    const struct binding *at;
    size_t count;
    void (*run)(struct browser *browser, const struct binding *binding);
};

#endif
