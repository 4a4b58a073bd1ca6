/* Numbers in the cells of a table. */
#ifndef UI_WIDGETS_FIGURES_H
#define UI_WIDGETS_FIGURES_H

#include "query/compare/change.h"
#include "ui/terminal/pen.h"

/* Each includes the space before it. */
enum { SHARE_CELLS = 7, AMOUNT_CELLS = 9, COUNT_CELLS = 8, RATIO_CELLS = 8 };
enum { CHANGE_CELLS = AMOUNT_CELLS + 1, MARGIN_CELLS = AMOUNT_CELLS + 1 };

void pen_amount(struct pen *pen, enum style style, const struct metric *metric, int64_t value,
                int width);
void pen_share(struct pen *pen, enum style style, int64_t part, int64_t whole, int width);

/* The difference or the ratio, coloured by its direction. Noise is grey, and has a "?" after it. */
void pen_change(struct pen *pen, const struct metric *metric, struct change change);
void pen_ratio(struct pen *pen, struct change change);
void pen_margin(struct pen *pen, const struct metric *metric, struct change change);

#endif
