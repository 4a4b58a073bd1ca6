/* Live bytes over time, as a stacked chart with axes and a legend. */
#ifndef UI_TABS_HEAP_CHART_H
#define UI_TABS_HEAP_CHART_H

#include "document/heap.h"
#include "query/samples/span_levels.h"
#include "ui/terminal/pen.h"

/* The last series is everything that the others leave. */
enum { OTHER_SERIES = SERIES_COUNT - 1 };

struct chart_column {
    int64_t bytes[SERIES_COUNT];
    int64_t heap_size; /* 0 if it is not known */
};

/* A zeroed chart has not been set up. */
struct heap_chart {
    const struct heap *heap;
    const struct counter *heap_size; /* or NULL */
    struct span_levels spans;
    int64_t top;                      /* of the scale */
    band_id band_of[OTHER_SERIES];    /* NO_ID where there are too few bands */
    uint8_t *series_of;               /* by band */
    VEC(struct chart_column) columns; /* for the last width */
};

/* The tracks give the spans, and the memory that the runtime held, for a line above the bands. */
void heap_chart_start(struct heap_chart *chart, const struct heap *heap,
                      const struct tracks *tracks);
void heap_chart_free(struct heap_chart *chart);

/* `base_census` may be out of range, for none. */
void heap_chart_draw(struct heap_chart *chart, struct area area, size_t census, size_t base_census);

/* The mark of a band's series. */
void pen_series(struct pen *pen, const struct heap_chart *chart, band_id band);

#endif
