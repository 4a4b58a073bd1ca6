/* Finding the row that a user would want the cursor on. Each gives ROW_ROOT if there is none. */
#ifndef QUERY_ROWS_LOCATE_H
#define QUERY_ROWS_LOCATE_H

#include "query/rows/rows.h"

/* The heaviest row that matches. In an inverted view a top row beats any deeper one. */
row_id locate_match(struct rows *rows, metric_id metric);

/* The child with the most cost, or the largest change, that is not the runtime's bookkeeping. */
row_id locate_heaviest_child(struct rows *rows, row_id parent, metric_id metric);

/* Follows the heaviest children from `start`, to the row on that path with the most self cost. */
row_id locate_along_hot_path(struct rows *rows, row_id start, metric_id metric);

/* Where a tree opens: on the hottest function, or, if that is small beside what the hot path
 * spreads over many functions, on the row where it spreads. */
row_id locate_hot_spot(struct rows *rows, metric_id metric);

#endif
