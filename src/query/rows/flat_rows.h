/* Views with one row per function: the flat profile, callers and callees. A row is a function. */
#ifndef QUERY_ROWS_FLAT_ROWS_H
#define QUERY_ROWS_FLAT_ROWS_H

#include "query/rows/rows.h"

struct rows *flat_rows_open(struct profile *profile);

#endif
