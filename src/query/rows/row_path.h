/* A row of the tree spelled as --subtree takes it: "a > b > c", where each step is a selector
 * (query/filter/selector.h). "b {2}" is the second of the siblings that "b" selects. */
#ifndef QUERY_ROWS_ROW_PATH_H
#define QUERY_ROWS_ROW_PATH_H

#include "query/rows/rows.h"

void row_path_write(struct buffer *out, struct rows *rows, row_id row);

/* Appends the rows that `path` names. One side of a comparison ignores the numbers in braces, as
 * the other side's siblings come in another order. */
void row_path_find(struct rows *rows, struct text path, bool is_one_side, id_vec *found);

#endif
