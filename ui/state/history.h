/* Changing the filters, with undo and redo. */
#ifndef UI_STATE_HISTORY_H
#define UI_STATE_HISTORY_H

#include "ui/state/state.h"

/* The filters that are on show already can be undone one by one, like any others. */
void history_start(struct ui_state *ui);
void history_free(struct ui_state *ui);

/* Shows other filters, or says why not. It is refused if the filter at `newest`, where there is
 * one, matches nothing. */
bool history_change_filters(struct ui_state *ui, const filter_vec *filters, size_t newest);
bool history_add_filter(struct ui_state *ui, enum filter_kind kind, struct text argument,
                        bool exact);

/* After the analysis of a reload has been adopted: moves the places in the views, and the steps
 * that can be undone, to the new load's functions. */
void history_follow(struct ui_state *ui, const struct successors *successors);

/* False if there is nothing to undo, or to redo. */
bool history_undo(struct ui_state *ui);
bool history_redo(struct ui_state *ui);

#endif
