/* The tab that shows any table, with sorting and search. */
#ifndef UI_TABS_TABLE_TAB_H
#define UI_TABS_TABLE_TAB_H

#include "query/tables/kinds.h"
#include "ui/state/state.h"

/* What a table's tab is showing. */
struct table_view {
    const struct table *table;
    const struct table_request *request;
    uint32_t row; /* at the cursor, or NO_ID */
    void *state;  /* the extras' own, which starts zeroed */
};

/* What the tab of one kind of table has beyond its rows. Everything is optional. */
struct table_extras {
    const struct table_kind *kind;
    const char *hints;
    size_t state_size;
    void (*close)(void *state);

    /* A short table that stands above this one, and has no cursor. */
    const struct table_kind *upper_kind;
    /* Takes lines from the top of `area`, for a chart. */
    void (*draw_above)(const struct table_view *view, struct area *area);
    /* Draws before the name of a row. */
    void (*draw_mark)(const struct table_view *view, uint32_t row, struct pen *pen);
    /* Takes the end of the status line. */
    void (*draw_status)(const struct table_view *view, struct pen *pen);
    /* Sees each action first. Enter, unless it is taken here, focuses on the row's function. */
    bool (*act)(struct ui_state *ui, const struct table_view *view, enum action action);
};

extern const struct table_extras heap_extras, hot_extras, lifetimes_extras, pauses_extras;

struct tab table_tab_create(const struct table_kind *kind);

#endif
