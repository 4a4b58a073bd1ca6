/* The source pane, as the editor command needs it. */
#ifndef UI_PANES_SOURCE_PANE_H
#define UI_PANES_SOURCE_PANE_H

#include "ui/browser.h"

/* The line under the source pane's cursor if that pane has the focus, and otherwise 0. */
uint32_t source_pane_line(const struct browser *browser);

/* The path of a file that the profile names, to be freed; or NULL, with the reason in `error`. */
char *source_path_of(const struct browser *browser, struct text file, struct error *error);

#endif
