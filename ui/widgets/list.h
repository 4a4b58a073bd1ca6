/* A cursor in a plain list of rows, and the window on it. A zeroed list is at its first row. */
#ifndef UI_WIDGETS_LIST_H
#define UI_WIDGETS_LIST_H

#include "ui/terminal/pen.h"
#include "ui/widgets/action.h"

struct list {
    size_t cursor, top, count;
    int height; /* as last drawn */
};

/* How far an action moves in a window of `height` lines; 0 if it is not a movement. */
int action_distance(enum action action, int height);

bool list_act(struct list *list, enum action action);
/* For text with no cursor: moves the window itself. */
bool list_scroll(struct list *list, enum action action);

/* Before drawing: brings the cursor into a window of this size. */
void list_fit(struct list *list, size_t count, int height);

/* The rows in the window are [list->top, list_end(list)). */
static inline size_t list_end(const struct list *list)
{
    return MIN(list->count, list->top + (size_t)list->height);
}

/* Answers the three match actions. False for any other, and if no row matches. */
bool list_find(struct list *list, enum action action, bool (*matches)(void *context, size_t row),
               void *context);

/* Begins a row: its pen, after the cursor's mark. End it with pen_end_row(). */
struct pen pen_begin_row(struct area area, int line, bool is_cursor, bool focused);
struct pen list_begin_row(const struct list *list, struct area area, size_t row, bool focused);
void pen_end_row(struct pen *pen);

/* A column's heading, right-aligned unless `width` is 0. `sorted` is 0, 1 for largest first, or -1.
 */
void pen_heading(struct pen *pen, const char *title, int width, int sorted);

/* Takes the top line of a pane for its title. */
void pane_heading(struct area *area, struct text title, bool focused);

#endif
