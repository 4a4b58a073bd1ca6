/* A call tree seen from its costs: functions on top, and below each of them who called it. */
#ifndef QUERY_ROWS_INVERTED_ROWS_H
#define QUERY_ROWS_INVERTED_ROWS_H

#include "query/rows/rows.h"

/* A stack with a cost at each of n levels inverts in n * n steps, and may give as many rows. Where
 * a profile has too much of that, its inverted tree is cut after so many frames. */
enum { INVERTED_DEPTH_LIMIT = 1000 };

struct rows *inverted_rows_open(struct profile *profile);

#endif
