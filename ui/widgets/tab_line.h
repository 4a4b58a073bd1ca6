/* Fitting the names of the tabs on their line. As room runs out, it goes through these:
 *
 *      1 Tree  2 Inverted  3 Flat  4 Flame [6 Timeline] 7 Runtime
 *      1 Tree 2 Inverted 3 Flat 4 Flame[6 Timeline]7 Runtime
 *      1 Tree 2 Inve 3 Flat 4 Flam[6 Timeline]7 Runt
 *      1 2 3 4 Flam[6 Timeline]7 Runt
 */
#ifndef UI_WIDGETS_TAB_LINE_H
#define UI_WIDGETS_TAB_LINE_H

#include "base/buffer.h"

struct tab_label {
    unsigned number;
    struct text name;
    bool has_more; /* its key leads on to another tab */
};

struct tab_line {
    struct tab_label labels[9];
    size_t count, current;
    bool is_tight; /* neighbours share one space */
};

bool tab_line_fits(const struct tab_line *line, size_t width);

/* Shortens the line to `width` if it can. The current tab keeps its whole name. */
void tab_line_fit(struct tab_line *line, size_t width);

/* One label, with the spaces or brackets that belong to it. */
void tab_line_add_label(struct buffer *out, const struct tab_line *line, size_t index);

#endif
