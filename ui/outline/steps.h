/* The outline's small steps, of which its moves are made. */
#ifndef UI_OUTLINE_STEPS_H
#define UI_OUTLINE_STEPS_H

#include "ui/outline/outline.h"

/* The rows listed, and one for the rest if there is any. */
uint32_t branch_length(const struct branch *branch);
void branch_swap_rows(struct branch *branch, size_t a, size_t b);
/* Lists the `count` rows that lead the rest, after those that are listed already. */
void branch_list_more(struct outline *outline, struct branch *branch, size_t count);

/* ROW_ROOT for an empty position. */
row_id position_row(const position *at);
/* Points the last step at another row of its branch. */
void position_aim(const struct outline *outline, position *at, uint32_t index);
/* To the first child, or against the direction of reading to the last. False if there is none. */
bool position_descend(struct outline *outline, position *at, int direction);

#endif
