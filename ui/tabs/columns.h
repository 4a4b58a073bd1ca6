/* The figures to the left of the names in the tree, inverted and flat tabs. */
#ifndef UI_TABS_COLUMNS_H
#define UI_TABS_COLUMNS_H

#include "ui/state/state.h"

struct column {
    struct order key; /* which figure, and what sorting by this column means */
    enum {
        CELL_SHARE,
        CELL_AMOUNT,
        CELL_CALLS,
        CELL_BAR,
        CELL_CHANGE,
        CELL_MARGIN,
        CELL_RATIO
    } kind;
    char title[24];
    int width;
    bool repeats; /* another form of the column before it, so not one to sort by */
};

struct columns {
    struct column at[16];
    size_t count;
    int room;
    int64_t whole[METRIC_LIMIT], root[METRIC_LIMIT]; /* what shares are shares of */
};

/* As many as leave enough of `width` for the names. */
void columns_choose(struct columns *columns, struct ui_state *ui, const struct outline *outline,
                    int width);
void columns_draw_headings(const struct columns *columns, const struct order *order,
                           struct pen *pen);
void columns_draw(const struct columns *columns, const struct ui_state *ui, struct outline *outline,
                  const position *at, struct pen *pen);

/* The user chooses the columns after the first with a list such as "amount,self,alloc", of these
 * words and the names of metrics. "self" and "total" both stand for whichever is not the first. */
struct column_word {
    const char *word, *help;
};

enum { COLUMN_WORD_COUNT = 5 };
extern const struct column_word column_words[COLUMN_WORD_COUNT];

bool columns_set(struct ui_state *ui, const char *list, struct error *error);
/* Writes the list that chooses the columns on show, ready for one more. */
void columns_add_list(struct buffer *out, struct ui_state *ui, const struct outline *outline,
                      int width);

/* The order of the column after the current one; the names and the modules come last. */
struct order columns_next_order(const struct columns *columns, const struct order *order);

/* A step's figure, also for ROW_REST. */
struct change step_change(struct outline *outline, const struct step *step, metric_id metric,
                          enum field field);
/* The same with its margin. */
struct change step_tested_change(struct outline *outline, const struct step *step, metric_id metric,
                                 enum field field);

#endif
