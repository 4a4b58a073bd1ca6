/* The cost under each label, on both sides of a comparison. */
#ifndef QUERY_SAMPLES_LABEL_ROWS_H
#define QUERY_SAMPLES_LABEL_ROWS_H

#include "model/profile.h"

struct label_row {
    struct label label;
    int64_t before, after;   /* `before` is 0 outside a comparison */
    VEC(struct text) values; /* that it stands for; they last as long as the profile */
};

struct label_rows {
    VEC(struct label_row) all; /* in the order of the files */
    struct labels labels;
};

/* Threads and processes have other ids in each run, so two runs pair them by name. */
bool label_key_has_ids(struct text key);

/* Writes what a label's value is called where two runs are compared. */
void label_add_lasting_value(struct buffer *out, struct label label);

struct label_rows label_rows_make(const struct profile *profile, metric_id metric,
                                  bool compares_runs);
void label_rows_free(struct label_rows *rows);

#endif
