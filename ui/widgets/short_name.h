/* Long names made to fit, for display only. */
#ifndef UI_WIDGETS_SHORT_NAME_H
#define UI_WIDGETS_SHORT_NAME_H

#include "base/buffer.h"

/* Words of a name that tell it from others. They point into the name, in order. */
struct telling_words {
    struct text at[3];
    size_t count;
};

/* Each gives the name itself if it fits in `width` cells, and otherwise writes to `out`. */

/* For a native function: folds its template arguments and parameters. Then it drops as many leading
 * qualifiers as it takes, and at last the middle. */
struct text short_name(struct buffer *out, struct text name, int width);
/* The same, but these words stay where their brackets are folded. */
struct text short_name_keeping(struct buffer *out, struct text name,
                               const struct telling_words *kept, int width);

/* For a heap's band, and other rows that are no functions: a type loses its package and module. */
struct text short_label(struct buffer *out, struct text name, int width);

/* Keeps the start and the end. */
struct text without_middle(struct buffer *out, struct text name, int width);

/* Writes what short_name() could leave of a name. Names with one such core may look alike. */
void name_add_core(struct buffer *out, struct text name);

/* Adds the first word of `name` that differs from `other`, which has the same core. */
void telling_words_add(struct telling_words *words, struct text name, struct text other);

#endif
