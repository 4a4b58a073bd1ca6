/* The source pane, as the editor command needs it. */
#ifndef UI_PANES_SOURCE_PANE_H
#define UI_PANES_SOURCE_PANE_H

#include "ui/panes/panes.h"
#include "ui/state/state.h"

/* The line under its cursor, or 0 if it shows no file. */
uint32_t source_pane_line(const void *state);

/* The path of a file that the profile names, to be freed; or NULL, with the reason in `error`. */
char *source_path_of(const struct ui_state *ui, struct text file, struct error *error);

#endif
