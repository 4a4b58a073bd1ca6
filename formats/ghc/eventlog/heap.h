/* The heap profile in an eventlog. */
#ifndef FORMATS_GHC_EVENTLOG_HEAP_H
#define FORMATS_GHC_EVENTLOG_HEAP_H

#include "formats/ghc/eventlog/info_tables.h"
#include "formats/ghc/eventlog/stacks.h"
#include "formats/ghc/eventlog/stream.h"
#include "formats/ghc/heap/censuses.h"
#include "formats/scan/tally.h"

struct logged_heap {
    struct censuses censuses; /* a key is the type of its event, then the label or the ids */
    enum breakdown breakdown;
    bool requested;          /* the log says that the run had a -h flag */
    struct buffer selectors; /* the flags that restrict the censuses, such as "-hcbuild" */
    bool selects_by_biography;
    struct buffer scratch;
    uint64_t census_offset;
    struct tally unfinished;
};

/* Passes over events that are not about the heap. */
void logged_heap_read(struct logged_heap *logged, struct event *event);

/* Leaves the document without a heap profile if no census has a band. */
bool logged_heap_finish(struct logged_heap *logged, struct cost_centres *centres,
                        const struct info_tables *tables, struct load *load);
void logged_heap_free(struct logged_heap *logged);

#endif
