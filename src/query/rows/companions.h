/* Which other costs are worth a column beside the one on show. */
#ifndef QUERY_ROWS_COMPANIONS_H
#define QUERY_ROWS_COMPANIONS_H

#include "model/profile.h"

/* Appends their ids, the most telling first. */
void companion_costs(const struct profile *profile, metric_id shown, id_vec *out);

#endif
