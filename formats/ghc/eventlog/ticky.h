/* The ticky counters in an eventlog, which make a flat profile. */
#ifndef FORMATS_GHC_EVENTLOG_TICKY_H
#define FORMATS_GHC_EVENTLOG_TICKY_H

#include "formats/ghc/eventlog/info_tables.h"
#include "formats/ghc/eventlog/stream.h"
#include "formats/ghc/ticky/counters.h"
#include "model/builder.h"

/* Counters are defined at exit, after all their samples. Each has a node from its first mention,
 * and the node gets its function at the finish. */
struct logged_ticky {
    struct builder builder;
    struct map nodes;   /* by the counter's id */
    VEC(uint64_t) ids;  /* by node */
    id_vec definitions; /* by node: its number in `counters`, or NO_ID */
    struct ticky_counters counters;
    VEC(uint64_t) info_tables; /* by counter: its address, or 0 */
    bool has_samples;
};

void logged_ticky_start(struct logged_ticky *ticky, struct functions *functions);

/* Takes EVENT_TICKY_COUNTER or EVENT_TICKY_SAMPLE. */
void logged_ticky_read(struct logged_ticky *ticky, struct event *event);

/* Gives the document its profile. */
bool logged_ticky_finish(struct logged_ticky *ticky, const struct info_tables *tables,
                         struct load *load);
void logged_ticky_free(struct logged_ticky *ticky);

#endif
