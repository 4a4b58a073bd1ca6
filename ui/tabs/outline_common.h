/* What the tabs over an outline, the flame graph among them, do alike. These fit a widget. */
#ifndef UI_TABS_OUTLINE_COMMON_H
#define UI_TABS_OUTLINE_COMMON_H

#include "ui/state.h"

function_id outline_tab_selected(struct browser *browser, void *state);
void outline_tab_select(struct browser *browser, void *state, function_id function);
void outline_tab_status(struct browser *browser, void *state, struct pen *pen);

/* The hot path and the matches. */
bool outline_tab_act(struct browser *browser, enum action action);

/* Moves the cursor to the heaviest child of its row, so many times over. */
void outline_tab_descend(struct browser *browser, int levels);

/* Says that there are no rows, if that is so. */
bool outline_tab_draw_empty(struct browser *browser, struct area area);

#endif
