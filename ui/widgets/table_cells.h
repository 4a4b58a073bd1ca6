/* The headings and cells of a table on the screen. */
#ifndef UI_WIDGETS_TABLE_CELLS_H
#define UI_WIDGETS_TABLE_CELLS_H

#include "query/tables/table.h"
#include "ui/terminal/pen.h"

/* The spaces before a text. */
enum { NAME_GAP = 2 };

struct table_widths {
    struct table_layout layout; /* without the rows' names, which take the rest of the line */
    int of[TABLE_COLUMN_LIMIT]; /* by column, with the space before it */
};

struct table_widths table_measure(const struct table *table);
/* Leaves out spare columns until the names have room. The one that is sorted by always stays. */
void table_drop_spare_columns(const struct table *table, struct table_widths *widths,
                              int line_width);
/* Histograms share the room that the other columns leave. */
void table_fit_histograms(const struct table *table, struct table_widths *widths, int line_width);

void table_draw_headings(const struct table *table, const struct table_widths *widths,
                         struct pen pen);
/* All of a row but its name. */
void table_draw_cells(const struct table *table, const struct table_widths *widths, uint32_t row,
                      struct pen *pen);

#endif
