/* Which tabs a document gets. */
#ifndef UI_TABS_TABS_H
#define UI_TABS_TABS_H

#include "ui/browser.h"

/* Makes the tabs that the document can fill. It shows the one called `name` if that is among them,
 * and otherwise the most useful. `name` may be NULL. */
void tabs_open(struct browser *browser, const char *name);
void tabs_close(struct browser *browser);

/* Says why the key `number` shows no tab. */
void tabs_explain_absence(struct browser *browser, unsigned number);

#endif
