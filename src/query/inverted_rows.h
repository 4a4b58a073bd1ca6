/* A call tree seen from its costs: functions on top, and below each of them who called it. */
#ifndef QUERY_INVERTED_ROWS_H
#define QUERY_INVERTED_ROWS_H

#include "query/rows.h"

struct rows *inverted_rows_open(struct profile *profile);

#endif
