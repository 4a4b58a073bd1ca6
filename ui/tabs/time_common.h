/* What the timeline and the flame chart do alike. */
#ifndef UI_TABS_TIME_COMMON_H
#define UI_TABS_TIME_COMMON_H

#include "ui/state/time_moves.h"

extern const struct widget timeline_tab, flame_chart_tab;

enum { AXIS_LINES = 2 };

/* A ruler with the cursor, the mark and the chosen times on it, and below that the times. */
void time_draw_axis(struct ui_state *ui, struct area area);

/* One cell of a ruler: the mark of a chosen time or of the baseline's. False if it is in neither.
 */
bool time_draw_chosen(const struct analysis *analysis, struct time_range column, struct pen *pen);

/* Such as "parallel, 1.93 s..2.43 s (500 ms)". `span` may be NULL. */
void time_add_range(struct buffer *out, const struct time_state *time, struct time_range range,
                    const struct time_span *span);

/* The name of a lane, such as "cap 0", from the value of its label. */
void time_add_lane_name(struct buffer *out, struct label lane);

/* The function or the search whose time is picked out. */
void time_draw_subject(struct ui_state *ui, const struct time_subject *subject, struct pen pen);

/* Moving, zooming, marking and choosing. Spans are those of `level`, and `usual` is the range that
 * is meant while none is marked. */
bool time_act(struct ui_state *ui, enum action action, size_t level, struct time_range usual);

#endif
