/* Numbers and names in the cells of a table. */
#ifndef UI_WIDGETS_FIGURES_H
#define UI_WIDGETS_FIGURES_H

#include "ui/browser.h"

/* Each includes the space before it. */
enum { SHARE_CELLS = 7, AMOUNT_CELLS = 9, COUNT_CELLS = 8, RATIO_CELLS = 8 };
enum { CHANGE_CELLS = AMOUNT_CELLS + 1 };

void pen_amount(struct pen *pen, enum style style, const struct metric *metric, int64_t value,
                int width);
void pen_share(struct pen *pen, enum style style, int64_t part, int64_t whole, int width);

/* The difference or the ratio, coloured by its direction. Noise is grey, and has a "?" after it. */
void pen_change(struct pen *pen, const struct metric *metric, struct change change, bool is_noise);
void pen_ratio(struct pen *pen, struct change change, bool is_noise);

/* A name with what the search finds in it picked out. */
void pen_marked(struct pen *pen, const struct browser *browser, struct text name, bool is_match,
                enum style style);

/* A function's name, shortened to fit, and where there is room its module at the end of the line.
 */
void pen_function(struct pen *pen, const struct browser *browser, function_id id);

/* The full name with the location after it, for a status line. */
void pen_full_name(struct pen *pen, const struct browser *browser, function_id id);

#endif
