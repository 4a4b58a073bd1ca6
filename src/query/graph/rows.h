/* The estimated tree and inverted tree of a call graph, unfolded row by row. */
#ifndef QUERY_GRAPH_ROWS_H
#define QUERY_GRAPH_ROWS_H

#include "query/rows/rows.h"

extern const char graph_estimate_reason[];

struct rows *graph_rows_open(struct profile *profile, enum view view);

/* For a row of the tree: the share of each vertex's cost that lies at or below it. To be freed. */
double *graph_rows_shares(struct rows *base, row_id row, metric_id metric);

#endif
