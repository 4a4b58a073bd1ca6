/* A call tree seen from its costs: functions on top, and below each of them who called it. */
#ifndef QUERY_ROWS_INVERTED_ROWS_H
#define QUERY_ROWS_INVERTED_ROWS_H

#include "query/rows/rows.h"

struct rows *inverted_rows_open(struct profile *profile);

#endif
