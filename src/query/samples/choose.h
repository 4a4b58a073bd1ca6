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

#define HOW_TO_MARK_SPANS \
    "a GHC program marks them with traceMarkerIO, or with traceEventIO \"START x\" and \"STOP x\""

/* Keeps ranges in order and apart. They must come in order of their starts. */
void ranges_add_merged(time_range_vec *ranges, struct time_range range);
/* To be freed. */
time_range_vec ranges_in_common(const time_range_vec *left, const time_range_vec *right);

const char *why_no_times(const struct document *document);
/* Fails, and says why, if the document has no times. */
bool document_check_times(const struct document *document, struct error *error);

/* Narrows a selection to the time of a FILTER_TIME or FILTER_DURING, or of the baseline's kinds.
 * It fails, and says what there is, if the document has no such time. */
bool selection_narrow_time(struct selection *selection, const struct document *document,
                           const struct filter *filter, struct error *error);

/* Narrows it by a FILTER_LABEL or FILTER_THREAD. It fails if no sample of the loaded profile has
 * the key. `matched` says whether any has a value that fits. */
bool selection_narrow_labels(struct selection *selection, const struct profile *loaded,
                             const struct filter *filter, bool *matched, struct error *error);

/* The keys that samples have, in the order of the file. To be freed. */
struct interner labels_list_keys(const struct profile *loaded);

/* Fails, and lists the keys that there are, unless some sample has a label with this one. */
bool labels_check_key(const struct profile *loaded, struct text key, struct error *error);

#endif
