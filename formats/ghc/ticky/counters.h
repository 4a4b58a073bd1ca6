/* Ticky counters, from a text report or an eventlog, as the functions of a flat profile. */
#ifndef FORMATS_GHC_TICKY_COUNTERS_H
#define FORMATS_GHC_TICKY_COUNTERS_H

#include "model/functions.h"
#include "model/metric.h"

extern const struct metric ticky_alloc_metric, ticky_entries_metric;

/* GHC describes a counter in one of two ways:
 *
 *     Main.$wfib{v r3cP} (fun)
 *     go3{v s3Q6} (Main) (fun) in r3Mq
 *     label  unique module kind   enclosing: the unique of the binding around it */
struct ticky_counter {
    struct text label, unique, module, kind, enclosing;
    struct text span; /* only if the log has the counter's info table */
};

/* A zeroed set is empty. */
struct ticky_counters {
    VEC(struct ticky_counter) all;
    struct arena strings;
};

/* Copies the description, and returns the counter's number. */
size_t ticky_counters_add(struct ticky_counters *counters, struct text description);

/* One function for each counter, by its number; no two counters share one. To be freed. */
function_id *ticky_counters_functions(const struct ticky_counters *counters,
                                      struct functions *functions);
void ticky_counters_free(struct ticky_counters *counters);

#endif
