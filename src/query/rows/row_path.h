/* A row of the tree spelled by its names, "a > b > c", as --subtree takes it. Where siblings share
 * a name, "b {2}" is the second of them in the file, and a bare "b" is all of them. */
#ifndef QUERY_ROWS_ROW_PATH_H
#define QUERY_ROWS_ROW_PATH_H

#include "query/rows/rows.h"

void row_path_write(struct buffer *out, struct rows *rows, row_id row);

/* Appends the rows that `path` names. `by_name` ignores the numbers, as a comparison must. */
void row_path_find(struct rows *rows, struct text path, bool by_name, id_vec *found);

#endif
