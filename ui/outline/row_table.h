/* A number for each row of an outline, where most rows have 0.
 *
 * The numbers are kept in pages of neighbouring rows, so a walk down a stack stays in the cache.
 * With hash tables, going to the end of a stack of 100,000 frames took 39 ms. */
#ifndef UI_OUTLINE_ROW_TABLE_H
#define UI_OUTLINE_ROW_TABLE_H

#include "query/rows/rows.h"

enum { ROWS_IN_PAGE = 256 };

/* In a zeroed table every number is 0. */
struct row_table {
    VEC(uint32_t *) pages; /* NULL for one that was never written to */
};

/* ROW_ROOT wraps round to the first place. */
static inline uint32_t row_table_place(row_id row)
{
    return (uint32_t)(row + 1);
}

static inline uint32_t row_table_get(const struct row_table *table, row_id row)
{
    const uint32_t place = row_table_place(row);
    const uint32_t page = place / ROWS_IN_PAGE;
    if (page >= table->pages.count || !table->pages.at[page])
        return 0;
    return table->pages.at[page][place % ROWS_IN_PAGE];
}

void row_table_set(struct row_table *table, row_id row, uint32_t number);

/* Leaves the table zeroed. */
void row_table_free(struct row_table *table);

#endif
