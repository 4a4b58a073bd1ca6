/* What is on show, which is all that a tab or a pane sees of the screen:
 *
 *     session --recipe--> analysis --view--> outlines <--cursor-- tab <--selection-- pane
 *
 * The pane, the prompt and the keys belong to the browser, which is built on this. */
#ifndef UI_STATE_STATE_H
#define UI_STATE_STATE_H

#include "session/analysis.h"
#include "ui/outline/bookmark.h"
#include "ui/state/widget.h"
#include "ui/widgets/names.h"

enum share_mode { SHARE_OF_ALL, SHARE_OF_ROOT, SHARE_OF_PARENT, SHARE_ABSOLUTE, SHARE_MODE_COUNT };
enum { OUTLINE_COUNT = VIEW_FLAT + 1 };

/* How far the screen has kept up with the session's follower. */
struct following {
    enum { FOLLOW_OFF, FOLLOW_ON, FOLLOW_PAUSED, FOLLOW_ENDED } state;
    uint32_t run; /* of the snapshot on show */
    int64_t last_news;
    bool has_advised; /* about a file that stays quiet */
    bool has_message; /* the message on show is about the file, and ends with the next news */
    bool has_pending;
    struct snapshot pending;
};

struct ui_state {
    struct session *session;
    const char *source_folder;
    struct analysis analysis;
    metric_id metric;
    uint32_t generation; /* changes with the analysis or the metric, so that widgets can cache */
    uint32_t document_version; /* changes, with `generation`, when the session's document does */
    struct history *history;
    struct time_state *time; /* see time_state.h */
    struct following following;

    enum share_mode share;
    double min, cutoff;
    bool full_names, all_frames;
    const char *columns; /* the user's choice, as in tabs/columns.h; or NULL */
    struct search search;
    struct origins *origins; /* for the names on show; not owned */

    struct outline *outlines[OUTLINE_COUNT]; /* made on demand, from the bookmarks */
    struct bookmark bookmarks[OUTLINE_COUNT];
    struct order orders[OUTLINE_COUNT];
    bool is_unfinished[OUTLINE_COUNT]; /* the making of the outline was cancelled */
    enum view last_view;               /* that of the latest outline on show */
    bool flame_is_inverted;

    VEC(struct tab) tabs;  /* in order of their numbers */
    const struct tab *tab; /* the one on show */

    struct warnings warnings;
    struct buffer message;
    bool message_is_error;
};

static inline struct functions *state_functions(const struct ui_state *ui)
{
    return &ui->session->functions;
}

static inline const struct metric *state_metric(const struct ui_state *ui)
{
    return &ui->analysis.shown->metrics.at[ui->metric];
}

static inline struct name_style state_names(const struct ui_state *ui)
{
    return (struct name_style){.functions = state_functions(ui),
                               .shown = ui->analysis.shown,
                               .search = &ui->search,
                               .in_full = ui->full_names,
                               .origins = ui->origins};
}

/* The tabs, the history and the time are their owners' to free. */
void state_free(struct ui_state *ui);

/* A message stays until the next key. */
void state_say(struct ui_state *ui, const char *format, ...) PRINTF_LIKE(2, 3);
/* Shows the error and clears it. */
void state_complain(struct ui_state *ui, struct error *error);

/* Works out a recipe, and leaves what is on show alone. On failure it says why. */
bool state_analyse(struct ui_state *ui, const struct recipe *recipe, struct analysis *analysis);
/* Takes over `analysis`, keeping the metric, the search and the place in each view. */
void state_adopt(struct ui_state *ui, struct analysis *analysis);
/* The two together. For a change that can be undone, see history.h. */
bool state_change(struct ui_state *ui, const struct recipe *recipe);

/* Shows a later or earlier census, stopping at the last and the first. */
void state_step_census(struct ui_state *ui, int distance);
void state_set_metric(struct ui_state *ui, metric_id metric);
/* After a change to an order or to the threshold. */
void state_rearrange(struct ui_state *ui);
/* For a comparison with a new metric or order: its changes are at the top, wherever the selected
 * row has gone. */
void state_go_to_top(struct ui_state *ui, enum view view);

/* Forgets the place in the tree, so that it opens on the hot spot of what is on show now. */
void state_reopen_tree(struct ui_state *ui);

/* As search_set() and search_clear(), and the outlines are told. */
bool state_search(struct ui_state *ui, const char *typed, struct error *error, size_t *error_at);
void state_clear_search(struct ui_state *ui);

/* Drops or mends the outlines that a cancel has left half made. */
void state_recover(struct ui_state *ui);

struct outline *state_outline(struct ui_state *ui, enum view view);
/* The outline of the tab on show, or NULL if it has none. */
struct outline *state_current_outline(struct ui_state *ui);
/* The place in one view, to be freed. */
struct bookmark state_bookmark(struct ui_state *ui, enum view view);

/* The rest are in current_tab.c. */

/* The tab that a key leads to: of several with one number, the one after that on show. Or NULL. */
const struct tab *state_find_tab(const struct ui_state *ui, unsigned number);
/* These do nothing if there is no such tab. */
void state_show_tab(struct ui_state *ui, unsigned number);
void state_show_tab_named(struct ui_state *ui, const char *name);

/* False for an action that is not the tab's. */
bool state_act_on_tab(struct ui_state *ui, enum action action);
/* The function under the tab's cursor, or NO_ID. */
function_id state_selection(struct ui_state *ui);
void state_select(struct ui_state *ui, function_id function);
/* As --function does. */
void state_select_named(struct ui_state *ui, const char *name, struct error *error);
/* Whether there is a function; if it is NO_ID the user is told to select one. */
bool state_require_function(struct ui_state *ui, function_id function);

/* Such as "12 matches in 3 functions, 45.2% of time". */
void state_describe_matches(struct ui_state *ui, struct buffer *out);

#endif
