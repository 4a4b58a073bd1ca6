/* A call tree as it is. A row is a node. */
#ifndef QUERY_TREE_ROWS_H
#define QUERY_TREE_ROWS_H

#include "query/rows.h"

struct rows *tree_rows_open(struct profile *profile);

#endif
