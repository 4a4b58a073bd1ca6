/* What a run has in time that is no sample. All times are nanoseconds on the samples' clock.
 *
 *     spans      |load            |parse      |         named stretches; they may nest
 *     activity   ####  ###   #######    ####            capability 0, running
 *     activity       ##   ###       ####                capability 0, collecting
 *     counter    __..--==##==--..__..--==####           heap size */
#ifndef MODEL_TRACKS_H
#define MODEL_TRACKS_H

#include "model/samples.h"

struct time_span {
    struct time_range range;
    uint32_t name; /* in tracks.span_names */
};

enum activity_state { ACTIVITY_RUNNING, ACTIVITY_COLLECTING };

/* An interval, and the length of all earlier ones, so that any stretch is summed by two searches.
 * Its own length is the difference from the next one's `before`. */
struct interval {
    int64_t start, before;
};

/* When one thread or capability was in one state. */
struct activity {
    struct label owner; /* the label that its samples have, such as capability=0 */
    enum activity_state state;
    VEC(struct interval) intervals;
    int64_t total;
};

struct counter_point {
    int64_t time, value;
};

struct counter {
    const char *name;                 /* a literal, such as "heap size" */
    const char *unit;                 /* as a metric's */
    bool is_cumulative;               /* it only grows, and its rate is what matters */
    VEC(struct counter_point) points; /* in order of time after tracks_finish() */
};

/* Zeroed, there are none. */
struct tracks {
    struct time_range extent;    /* of the whole run; empty if only the samples tell */
    VEC(struct time_span) spans; /* by start, and the longer first, after tracks_finish() */
    struct interner span_names;
    VEC(struct activity) activities;
    VEC(struct counter) counters;
    struct arena strings;
};

void tracks_add_span(struct tracks *tracks, struct text name, struct time_range range);

/* Each returns the new track's index. */
size_t tracks_add_activity(struct tracks *tracks, struct label owner, enum activity_state state);
size_t tracks_add_counter(struct tracks *tracks, const char *name, const char *unit,
                          bool is_cumulative);

/* Intervals come in order. Any part of one that overlaps the one before is left out. */
void activity_add(struct activity *activity, struct time_range range);

/* How much of `range` the intervals cover. */
int64_t activity_within(const struct activity *activity, struct time_range range);

/* Puts its points in order of time. */
void counter_sort(struct counter *counter);

/* NULL if there is none of that name. */
const struct counter *tracks_find_counter(const struct tracks *tracks, const char *name);

/* The value of the last point at or before `time`; 0 before the first. */
int64_t counter_at(const struct counter *counter, int64_t time);
int64_t counter_largest_within(const struct counter *counter, struct time_range range);
/* On the line from one point to the next; beyond the first and the last it is level. */
double counter_between_points(const struct counter *counter, int64_t time);

/* Sorts the spans and the counters' points. Loading does this after every reader. */
void tracks_finish(struct tracks *tracks);
void tracks_free(struct tracks *tracks);

#endif
