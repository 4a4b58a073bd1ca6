/* The strips of the timeline. Each is a name, a cell for every column, and a figure for the focus:
 *
 *      cap 0       ##+::::##+:::::: ###:####   52% busy
 *      worker 12   ___--====#####==--__          1.20 s
 *      heap size   ________------======####      88 MB */
#ifndef UI_TABS_TIMELINE_STRIPS_H
#define UI_TABS_TIMELINE_STRIPS_H

#include "ui/state/time_state.h"

enum { ACTIVITY_STATE_COUNT = ACTIVITY_COLLECTING + 1 };

/* A thread or a capability. It has either samples, or what the runtime says that it did. */
struct strip_lane {
    struct label label;
    const struct series *samples;
    const struct activity *activity[ACTIVITY_STATE_COUNT]; /* NULL for a state that is not known */
};

typedef VEC(struct strip_lane) strip_lane_vec;

/* The busiest first. They are valid until the state changes, and are to be freed. */
strip_lane_vec strip_lanes_list(struct ui_state *ui);

struct strip_frame {
    struct slices slices;
    struct time_range focus;
    int cursor; /* its column */
    int name_cells, figure_cells;
    const struct metric *metric; /* NULL without samples */
    const struct lanes *lanes;
    const struct lanes *picked; /* or NULL */
};

/* The three parts of a line. */
struct strip_pens {
    struct pen name, cells, figure;
};

struct strip_pens strip_begin(const struct strip_frame *frame, struct pen line, bool is_chosen);

/* Lanes from `first` on, one to a line. If some are left out, the last line is their sum. */
void strips_draw_lanes(const struct strip_frame *frame, const strip_lane_vec *lanes, size_t first,
                       size_t chosen, struct area area);
/* What the cells of lanes without samples mean. */
void strips_draw_legend(const strip_lane_vec *lanes, struct pen pen);

/* Such as "52% busy, 45% GC, 3% idle", for some lanes without samples together. */
void strips_add_shares(struct buffer *out, const struct strip_lane *lanes, size_t count,
                       struct time_range range);

/* The cells and the figure of any samples, up to the largest of those cells. */
void strip_draw_series(const struct strip_frame *frame, const struct series *series,
                       enum style style, struct strip_pens *pens);

void strip_draw_counter(const struct strip_frame *frame, const struct counter *counter,
                        struct pen line);

#endif
