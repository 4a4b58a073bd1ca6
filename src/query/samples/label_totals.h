/* The cost of a profile's samples under each label. */
#ifndef QUERY_SAMPLES_LABEL_TOTALS_H
#define QUERY_SAMPLES_LABEL_TOTALS_H

#include "model/profile.h"

struct label_total {
    struct label label; /* its strings last as long as the profile */
    int64_t total;
};

typedef VEC(struct label_total) label_total_vec;

/* Each key and value that some sample has, once, in the order of the file. To be freed. */
label_total_vec label_totals(const struct profile *profile, metric_id column);

#endif
