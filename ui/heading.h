/* The lines above the tab. */
#ifndef UI_HEADING_H
#define UI_HEADING_H

#include "ui/state/state.h"

/* The file, its totals and the number of warnings. */
void heading_draw_title(const struct ui_state *ui, struct pen pen);
/* The tabs, what the figures are, and the filters, on as many lines from the top of `screen` as
 * they need. */
void heading_draw_tabs_and_filters(const struct ui_state *ui, struct area *screen);

#endif
