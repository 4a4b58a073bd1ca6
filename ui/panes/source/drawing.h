/* The pieces that source and instructions are both drawn and moved through with. */
#ifndef UI_PANES_SOURCE_DRAWING_H
#define UI_PANES_SOURCE_DRAWING_H

#include "ui/panes/source/subject.h"

void window_jump(struct code_window *window, size_t row);
void window_fit(struct code_window *window, size_t count, int height);
/* Moves and scrolls. J and K go to the rows that have a cost. */
bool window_act(struct code_window *window, enum action action,
                bool (*has_cost)(void *context, size_t row), void *context);

/* The total and the self cost, and if `compares`, the change in the total. */
void draw_margin(struct pen *pen, const struct ui_state *ui, struct margin_cost cost,
                 bool compares);

/* Columns are counted as GHC does: from 1, in characters, and with a tab stop after every eighth.
 */
struct highlight {
    uint32_t first_column, last_column; /* 0 for none */
    enum style style;
};

void draw_code(struct pen *pen, struct text line, int left, enum style style,
               struct highlight highlight);

/* Takes lines from the top of an area for a sentence. */
void draw_note(struct area *area, enum style style, struct text note);

/* Without the "./" that keeps a path from being taken for an option. */
struct text shown_path(const char *path);

#endif
