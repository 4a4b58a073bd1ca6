/* Lines that show time from left to right, one slice to a cell. */
#ifndef UI_WIDGETS_STRIPS_H
#define UI_WIDGETS_STRIPS_H

#include "query/samples/slices.h"
#include "query/samples/span_levels.h"
#include "ui/terminal/pen.h"

/* A cell that is filled from the bottom. Any value above 0 shows. */
const char *strip_glyph(int64_t value, int64_t full);

/* The largest of some values, or 0. */
int64_t strip_largest(const int64_t *values, int count);

/* One level of spans, each with its name if that fits. `picked` may be NULL. */
void strip_draw_spans(struct pen pen, struct slices slices, const struct span_levels *levels,
                      size_t level, const struct time_span *picked);

/* Round times, each of which begins under its own slice. */
void strip_draw_times(struct pen pen, struct slices slices);
/* Whether such a time falls in a slice. */
bool strip_has_tick(struct slices slices, int index);

#endif
