/* From the filters that choose samples, such as --time and --label, to a selection. */
#ifndef QUERY_SAMPLES_CHOOSE_H
#define QUERY_SAMPLES_CHOOSE_H

#include "document/document.h"
#include "model/lineage.h"
#include "query/filter/filter.h"

/* What to say to someone who asks a file for what it does not hold. */
#define NO_TIMES_MESSAGE                                                                         \
    "this profile does not say when its costs arose; an eventlog (+RTS -p -l), perf record and " \
    "node --cpu-prof do"
#define NO_LABELS_MESSAGE                                                                    \
    "this profile has no threads or labels; an eventlog (+RTS -p -l), perf record and Go's " \
    "pprof.Do record them"

/* Narrows a selection to the time of a FILTER_TIME or FILTER_DURING, or of the baseline's kinds.
 * It fails, and says what there is, if the document has no such time. */
bool selection_narrow_time(struct selection *selection, const struct document *document,
                           const struct filter *filter, struct error *error);

/* Narrows it by a FILTER_LABEL or FILTER_THREAD. It fails if no sample of the loaded profile has
 * the key. `matched` says whether any has a value that fits. */
bool selection_narrow_labels(struct selection *selection, const struct profile *loaded,
                             const struct filter *filter, bool *matched, struct error *error);

/* Fails, and lists the keys that there are, unless some sample has a label with this one. */
bool labels_check_key(const struct profile *loaded, struct text key, struct error *error);

#endif
