/* The source pane, as the editor command needs it. */
#ifndef UI_PANES_SOURCE_PANE_H
#define UI_PANES_SOURCE_PANE_H

#include "session/source_file.h"
#include "ui/panes/panes.h"
#include "ui/state/state.h"

/* The line under its cursor, or 0 if it shows no file. */
uint32_t source_pane_line(const void *state);

/* If the pane is asking which file is meant, answers with the one under its cursor. */
void source_pane_choose(struct ui_state *ui, void *state);

/* As source_find(), for any function or NO_ID. With neither a path nor candidates, `error` says
 * why. */
struct source_answer source_look_up(const struct ui_state *ui, function_id function,
                                    struct error *error);

#endif
