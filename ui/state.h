/* Changing what the browser shows: a new analysis, another metric, undo and redo. */
#ifndef UI_STATE_H
#define UI_STATE_H

#include "ui/browser.h"

void state_start(struct browser *browser, struct analysis *analysis, metric_id metric);
void state_free(struct browser *browser);

/* Takes over `analysis`, keeping the metric, the search and the place in each view. */
void state_adopt(struct browser *browser, struct analysis *analysis);

/* After the analysis of a reload has been adopted: moves the places in the views, and the steps
 * that can be undone, to the new load's functions. */
void state_follow(struct browser *browser, const struct successors *successors);

/* Works out a recipe and adopts it. On failure it says why, and everything stays as it was. */
bool state_change(struct browser *browser, const struct recipe *recipe);

/* Shows a later or earlier census, stopping at the last and the first. */
void state_step_census(struct browser *browser, int distance);

/* As state_change(), for other filters, as a step that can be undone. It is refused if the filter
 * at `newest`, where there is one, matches nothing. */
bool state_change_filters(struct browser *browser, const filter_vec *filters, size_t newest);
bool state_add_filter(struct browser *browser, enum filter_kind kind, struct text argument,
                      bool exact);

/* Undo for a negative direction, redo for a positive one. False if there is nothing there. */
bool state_travel(struct browser *browser, int direction);

void state_set_metric(struct browser *browser, metric_id metric);
/* After a change to an order or to the threshold. */
void state_rearrange(struct browser *browser);

struct outline *state_outline(struct browser *browser, enum view view);
/* The outline of the current tab, or NULL if it has none. */
struct outline *state_current_outline(struct browser *browser);

#endif
