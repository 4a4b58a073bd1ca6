/* The nodes of a tree whose self costs make up a row, so that its samples can be found. Each result
 * has a flag at every node plus one, and is to be freed. */
#ifndef QUERY_SAMPLES_ROW_NODES_H
#define QUERY_SAMPLES_ROW_NODES_H

#include "query/rows/rows.h"

/* `path` has the functions from a top row of `view` down to the row. */
bool *nodes_of_row(const struct tree *tree, enum view view, const id_vec *path);

/* Those at and below any of the functions, of which there are `count` flags. */
bool *nodes_under_functions(const struct tree *tree, const bool *functions, size_t count);

#endif
