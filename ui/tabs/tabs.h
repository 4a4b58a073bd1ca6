/* Which tabs a document gets. */
#ifndef UI_TABS_TABS_H
#define UI_TABS_TABS_H

#include "ui/state/state.h"

/* Makes the tabs that the document can fill. It shows the one called `name` if that is among them,
 * and otherwise the most useful. `name` may be NULL. Tabs that are still open, on a document that
 * has since grown, go on from where they were. */
void tabs_open(struct ui_state *ui, const char *name);
void tabs_close(struct ui_state *ui);

/* Says why the key `number` shows no tab. */
void tabs_explain_absence(struct ui_state *ui, unsigned number);

#endif
