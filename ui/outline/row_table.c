#include "ui/outline/row_table.h"

void row_table_set(struct row_table *table, row_id row, uint32_t number)
{
    if (row_table_get(table, row) == number)
        return;

    const uint32_t place = row_table_place(row);
    const uint32_t page = place / ROWS_IN_PAGE;
    vec_extend(&table->pages, (size_t)page + 1);
    if (!table->pages.at[page])
        table->pages.at[page] = memory_zeroed(ROWS_IN_PAGE, sizeof(uint32_t));
    table->pages.at[page][place % ROWS_IN_PAGE] = number;
}

void row_table_free(struct row_table *table)
{
    for (size_t page = 0; page < table->pages.count; page++)
        free(table->pages.at[page]);
    vec_free(&table->pages);
}
