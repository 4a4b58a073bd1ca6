/* What the views of time share: where the user is in the run, and the run's costs in time.
 *
 *     the run    |--------------------------------------------------|
 *     window            |-------------------------|                     what is drawn
 *     mark                    [========]                                what Enter would choose
 *     cursor                           ^
 *
 * The place outlives a reload. All else is worked out when it is first needed. */
#ifndef UI_STATE_TIME_STATE_H
#define UI_STATE_TIME_STATE_H

#include "query/samples/lanes.h"
#include "query/samples/slices.h"
#include "query/samples/span_levels.h"
#include "ui/state/state.h"

#define TIMELINE_NAME "Timeline"

struct time_place {
    struct time_range window; /* empty for the whole run */
    int64_t cursor;
    struct time_range mark; /* empty for none */
    bool is_marking;        /* the mark reaches from `anchor` to the cursor, and follows it */
    int64_t anchor;
    int width; /* of the strips, as last drawn */

    struct buffer key;  /* the label that divides the samples into lanes; empty for the usual one */
    struct buffer lane; /* the value of the chosen lane */
    bool has_lane;
};

/* Whose time is picked out: a search's matches, or else a row. */
struct time_subject {
    char *search;
    enum view view;
    id_vec path; /* as nodes_of_row() takes it; empty for no row */
};

/* The profile on show as it is without any choice of time, so that the whole run can be drawn. */
struct whole_run {
    struct profile *loaded, *profile; /* NULL unless there are samples with times */
    struct recipe recipe;
    metric_id metric;

    struct lanes lanes;  /* see time_lanes() */
    struct lanes picked; /* see time_picked() */
    struct time_subject picked_subject;
    int64_t *self; /* see time_self_costs() */
};

struct time_state {
    struct time_place place;

    uint32_t generation;
    struct time_range extent;
    struct span_levels levels;
    struct whole_run run;
};

/* Up to date with what is on show. */
struct time_state *time_state_of(struct ui_state *ui);
void time_state_free(struct ui_state *ui);

/* NULL without samples. */
const struct metric *time_metric(const struct time_state *time);

/* The label of the lanes: the chosen one, or else capabilities or threads. It may be empty. */
struct text time_lane_key(const struct ui_state *ui);
/* Goes on to the next label. False if there is no other. */
bool time_next_lane_key(struct ui_state *ui);

const struct lanes *time_lanes(struct ui_state *ui);

/* The self cost of each function in the whole run. There must be samples. */
const int64_t *time_self_costs(struct ui_state *ui);

/* The search if there is one. Otherwise the row of the latest outline if that is of `function`,
 * and failing that every call of the function, which may be NO_ID. To be freed. */
struct time_subject time_subject_of(struct ui_state *ui, function_id function);
void time_subject_free(struct time_subject *subject);
bool time_subjects_agree(const struct time_subject *a, const struct time_subject *b);
/* As row_nodes.h has them, in the whole run's profile; NULL if the subject is nothing. */
bool *time_subject_nodes(struct ui_state *ui, const struct time_subject *subject);

/* The subject's samples in the same lanes; NULL if it is nothing. */
const struct lanes *time_picked(struct ui_state *ui, function_id function);

#endif
