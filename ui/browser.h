/* The whole screen: what is on show, and round it the pane and the prompt. Only commands, and the
 * files that draw the frame and read the keys, see this. */
#ifndef UI_BROWSER_H
#define UI_BROWSER_H

#include "ui/state/state.h"
#include "ui/widgets/prompt.h"

struct pane {
    const struct widget *widget; /* NULL for none */
    void *state;
};

/* Where the cursor stood when the typing of a search began. */
struct search_origin {
    function_id function; /* in a tab without an outline */
    row_id row;
    int line;
    size_t journal_length;
};

struct browser {
    struct ui_state ui;
    struct origins origins;
    const struct key_table *keys;
    struct pane pane;
    bool pane_focused;
    struct pane covered; /* by the help, which gives it back */
    bool covered_was_focused;
    struct prompt prompt;
    bool quitting;

    /* What commands remember from one key to the next. */
    function_id carried;    /* from tab to tab, even through one that has no row for it */
    function_id substitute; /* what that tab selected instead */
    struct search_origin search_origin;
    bool exports_everything;
    struct inputs chosen_baseline; /* the paths of :diff, which the session borrows */
};

void browser_open_pane(struct browser *browser, const struct widget *widget);
void browser_close_pane(struct browser *browser);
/* The same two, for a pane that lies over the one before it and gives that back. */
void browser_cover_pane(struct browser *browser, const struct widget *widget);
void browser_leave_pane(struct browser *browser);
void browser_toggle_pane(struct browser *browser, const struct widget *widget);
bool browser_pane_covers_all(const struct browser *browser);

/* Offers an action to the pane if it has the focus, and then to the tab. */
bool browser_act(struct browser *browser, enum action action);

/* The function under the cursor of the pane, if it has the focus and a cursor; or else the tab's.
 */
function_id browser_selection(struct browser *browser);
/* The same, and if it is NO_ID the user has been told. */
function_id browser_require_selection(struct browser *browser);

#endif
