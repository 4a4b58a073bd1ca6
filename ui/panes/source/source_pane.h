/* The source pane, as the commands need it. */
#ifndef UI_PANES_SOURCE_SOURCE_PANE_H
#define UI_PANES_SOURCE_SOURCE_PANE_H

#include "ui/panes/panes.h"
#include "ui/state/state.h"

/* From the source to the instructions, or back. */
void source_pane_switch_view(struct ui_state *ui, void *state);

/* If the pane is asking which file is meant, answers with the one under its cursor. */
void source_pane_choose(struct ui_state *ui, void *state);

struct edit_place {
    const char *path; /* NULL if it is not known, and then `error` says why or else `is_in_doubt` */
    uint32_t line;
    bool is_in_doubt; /* the pane would ask which file is meant */
};

/* What is under the pane's cursor. */
struct edit_place source_pane_place(struct ui_state *ui, void *state, struct error *error);
/* Where the pane would open for a function, which may be NO_ID. */
struct edit_place source_place_of(struct ui_state *ui, function_id function, struct error *error);

#endif
