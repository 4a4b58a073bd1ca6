/* A call tree as it is. A row is a node. */
#ifndef QUERY_ROWS_TREE_ROWS_H
#define QUERY_ROWS_TREE_ROWS_H

#include "query/rows/rows.h"

struct rows *tree_rows_open(struct profile *profile);

#endif
