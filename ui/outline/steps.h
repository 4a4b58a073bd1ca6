/* The outline's small steps, of which its moves are made. */
#ifndef UI_OUTLINE_STEPS_H
#define UI_OUTLINE_STEPS_H

#include "ui/outline/outline.h"

/* The rows listed, and one for the rest if there is any. */
uint32_t branch_length(const struct branch *branch);
/* Moves a row of the rest to an earlier `place` in the rest. */
void branch_bring_forward(struct branch *branch, size_t index, size_t place);
/* Lists the `count` rows that lead the rest, after those that are listed already. */
void branch_list_more(struct outline *outline, struct branch *branch, size_t count);

/* Sets a row's stamp or break, in a way that outline_roll_back() can take back. */
void outline_note(struct outline *outline, struct row_table *stamps, row_id row, open_stamp stamp);

static inline bool stamp_opens(open_stamp stamp)
{
    return stamp % 2 == 1;
}

struct fold outline_fold(struct outline *outline, const struct step *step);
void outline_forget_folds(struct outline *outline);
bool outline_has_break(const struct outline *outline, row_id row);
void outline_set_break(struct outline *outline, row_id row, bool breaks);
void outline_break_up(struct outline *outline, struct chain chain);
/* Opens every frame of the chain that a row starts, and returns the last. */
row_id outline_open_chain(struct outline *outline, row_id first);

/* ROW_ROOT for an empty position. */
row_id position_row(const position *at);
/* Points the last step at another row of its branch. */
void position_aim(const struct outline *outline, position *at, uint32_t index);
/* To the first child, or against the direction of reading to the last. False if there is none. */
bool position_descend(struct outline *outline, position *at, int direction);
/* The same, but from the last frame of a folded chain. */
bool position_descend_shown(struct outline *outline, position *at, int direction);
/* Sets `at` to the cursor's place, with a step for each frame whether it is folded or not. */
void position_of_cursor_frames(struct outline *outline, position *at);

#endif
