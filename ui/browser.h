/* The state of the screen, and what every part of it may ask of the whole. */
#ifndef UI_BROWSER_H
#define UI_BROWSER_H

#include "session/analysis.h"
#include "ui/outline/bookmark.h"
#include "ui/search.h"
#include "ui/widget.h"
#include "ui/widgets/prompt.h"

/* A tab's number is its key. */
enum { TAB_TREE = 1, TAB_INVERTED, TAB_FLAT, TAB_FLAME, LAST_TAB = 9 };
enum share_mode { SHARE_OF_ALL, SHARE_OF_ROOT, SHARE_OF_PARENT, SHARE_ABSOLUTE, SHARE_MODE_COUNT };
enum { OUTLINE_COUNT = VIEW_FLAT + 1 };

/* What undo brings back. */
struct moment {
    filter_vec filters;
    const char *tab; /* its name, or NULL for whichever is on show */
    struct bookmark bookmarks[OUTLINE_COUNT];
};

typedef VEC(struct moment) moment_vec;

struct slot {
    const struct widget *widget; /* NULL for none */
    void *state;
};

struct tab {
    const struct widget *widget;
    void *state;
    const char *name, *hints; /* literals */
    unsigned number;
    bool ignores_filters; /* it shows the file as it was loaded */
    bool shows_census;    /* with it on show, the profile is the heap's */
};

struct browser {
    struct session *session;
    const char *source_folder;
    struct analysis analysis;
    metric_id metric;
    uint32_t generation; /* changes with the analysis or the metric, so that widgets can cache */
    struct warnings warnings;

    enum share_mode share;
    double min, cutoff;
    bool full_names;

    struct outline *outlines[OUTLINE_COUNT]; /* made on demand, from the bookmarks */
    struct bookmark bookmarks[OUTLINE_COUNT];
    struct order orders[OUTLINE_COUNT];
    moment_vec past, future;

    VEC(struct tab) tabs;  /* in order of their numbers */
    const struct tab *tab; /* the one on show */
    struct slot pane;
    bool pane_focused;
    function_id wanted, settled_for; /* a function that the last tab lacked, and what it chose */

    struct search search;
    struct prompt prompt;
    bool exports_everything; /* what the export prompt is for */
    struct buffer message;
    bool message_is_error;
    bool quitting;
};

static inline struct functions *browser_functions(const struct browser *browser)
{
    return &browser->session->functions;
}

static inline const struct metric *browser_metric(const struct browser *browser)
{
    return &browser->analysis.shown->metrics.at[browser->metric];
}

/* A message stays until the next key. */
void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* Shows the error and clears it. */
void browser_complain(struct browser *browser, struct error *error);

/* Offers an action to the pane if it has the focus, and then to the tab. */
bool browser_act(struct browser *browser, enum action action);
bool browser_act_on_tab(struct browser *browser, enum action action);

/* The function under the cursor of the tab; or of the pane, if it has the focus and a cursor. */
function_id browser_tab_selection(struct browser *browser);
function_id browser_selection(struct browser *browser);
/* The same, and if it is NO_ID the user has been told. */
function_id browser_require_selection(struct browser *browser);
void browser_select(struct browser *browser, function_id function);

/* The tab that a key leads to: of several with one number, the one after that on show. Or NULL. */
const struct tab *browser_find_tab(const struct browser *browser, unsigned number);
/* These do nothing if there is no such tab. */
void browser_show_tab(struct browser *browser, unsigned number);
void browser_show_tab_named(struct browser *browser, const char *name);

void browser_open_pane(struct browser *browser, const struct widget *widget);
void browser_close_pane(struct browser *browser);
bool browser_pane_covers_all(const struct browser *browser);

/* Composes the screen without sending it. Returns a pen at the prompt's caret. */
struct pen browser_compose(struct browser *browser);
void browser_draw(struct browser *browser);

#endif
