/* Moving through the run, marking a part of it, and making that the time on show. */
#ifndef UI_STATE_TIME_MOVES_H
#define UI_STATE_TIME_MOVES_H

#include "ui/state/time_state.h"

/* For other tabs: shows the timeline, with a range marked and magnified. False, and nothing
 * changes, if the file has no timeline. */
bool time_show_range(struct ui_state *ui, struct time_range range);

/* The columns of the window. */
struct slices time_slices(const struct time_state *time);

struct time_range time_cursor_column(const struct time_state *time);
/* The mark, or without one the cursor's column. */
struct time_range time_focus(const struct time_state *time);

/* The window follows the cursor. */
void time_move_to(struct time_state *time, int64_t cursor);
void time_move_by(struct time_state *time, int columns);

/* `value` is that of the lane's label. */
void time_choose_lane(struct time_state *time, struct text value);

/* In by a half, or out by as much, round the cursor. False if it can go no further. */
bool time_zoom(struct time_state *time, bool in);
/* Fills the window with a range, or if it is there already, shows the whole run. */
void time_zoom_to(struct time_state *time, struct time_range range);

/* Begins a mark at the cursor, or clears the one that there is. */
void time_toggle_mark(struct time_state *time);
void time_set_mark(struct time_state *time, struct time_range range);
/* False if there was none. */
bool time_clear_mark(struct time_state *time);

/* The span that has just the marked range, or NULL. */
const struct time_span *time_marked_span(const struct time_state *time);
/* The span of a level that the cursor's column shows, or NULL. */
const struct time_span *time_span_at_cursor(const struct time_state *time, size_t level);
/* Marks the next or the previous span of a level, going round. Otherwise says why not. */
bool time_step_span(struct ui_state *ui, size_t level, int direction);

/* These replace the earlier choice of time for one side. Each can be undone. */
bool time_choose(struct ui_state *ui, enum filter_kind kind, struct text argument);
bool time_choose_range(struct ui_state *ui, struct time_range range);
/* If the range is the baseline already, the comparison ends. */
void time_toggle_baseline(struct ui_state *ui, struct time_range range);

/* Goes from a view of time to the one that says most about the chosen time. */
void time_show_result(struct ui_state *ui);

#endif
