/* The spans that a program marks in its log.
 *
 *     traceMarker   a           b                     a marker lasts until the next one
 *     traceEvent       START x       STOP x           a pair lasts from the one to the other */
#ifndef FORMATS_GHC_EVENTLOG_MARKERS_H
#define FORMATS_GHC_EVENTLOG_MARKERS_H

#include "formats/ghc/eventlog/stream.h"
#include "model/tracks.h"

enum mark_kind { MARK_POINT, MARK_START, MARK_STOP };

struct mark {
    int64_t time;
    int64_t end;     /* of a MARK_START, once its STOP is found; until then NO_TIME */
    uint32_t key;    /* in markers.keys */
    uint32_t thread; /* that logged it, or NO_ID */
    uint32_t order;  /* in the file */
    uint8_t kind;
    bool is_paired;
};

/* Zeroed, there are none. */
struct markers {
    VEC(struct mark) marks;
    struct interner keys; /* the text, less START or STOP */
};

/* Takes a user's message or marker, and the thread that was running. */
void markers_read(struct markers *markers, struct event *event, uint32_t thread);

/* Adds the spans. What is still open at the end of `run` ends there. */
void markers_finish(struct markers *markers, struct time_range run, struct tracks *tracks);
void markers_free(struct markers *markers);

#endif
