/* A thin strip over an outline: when in the run its selected row, or the search's matches, ran. */
#ifndef UI_TABS_WHEN_STRIP_H
#define UI_TABS_WHEN_STRIP_H

#include "ui/state/state.h"

/* Takes the top line of a tab's area, if the samples have times and there is room. */
void when_strip_draw(struct ui_state *ui, struct area *area);

#endif
