/* What the tabs over an outline, the flame graph among them, do alike. These fit a widget. */
#ifndef UI_TABS_OUTLINE_COMMON_H
#define UI_TABS_OUTLINE_COMMON_H

#include "ui/state/state.h"

extern const struct widget tree_tab, inverted_tab, flat_tab, flame_tab;

function_id outline_tab_selected(struct ui_state *ui, void *state);
void outline_tab_select(struct ui_state *ui, void *state, function_id function);
void outline_tab_status(struct ui_state *ui, void *state, struct pen *pen);

/* The hot path and the matches. */
bool outline_tab_act(struct ui_state *ui, enum action action);

/* Moves the cursor to the heaviest child of its row, so many times over. */
void outline_tab_descend(struct ui_state *ui, int levels);

/* Says that there are no rows, if that is so. */
bool outline_tab_draw_empty(struct ui_state *ui, struct area area);

#endif
