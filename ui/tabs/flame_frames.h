/* The frames of the flame graph and of the flame chart. */
#ifndef UI_TABS_FLAME_FRAMES_H
#define UI_TABS_FLAME_FRAMES_H

#include "ui/state/state.h"

struct frame_look {
    enum style style;
    const char *mark; /* says without colour what the style says; it may be empty */
};

/* A function keeps its shade wherever it occurs, unless the search matches it. */
struct frame_look flame_frame_look(const struct ui_state *ui, function_id function);

/* Fills the pen's room. */
void flame_frame_draw(const struct ui_state *ui, function_id function, struct frame_look look,
                      bool is_cursor, struct pen pen);

/* The depth of the top line, changed by no more than it takes to show `depth` with a margin. */
size_t flame_scroll(size_t first_depth, size_t depth, int lines);

#endif
