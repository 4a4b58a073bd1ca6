/* What a pprof file says of itself. */
#ifndef FORMATS_PPROF_HEADER_H
#define FORMATS_PPROF_HEADER_H

#include "formats/pprof/tables.h"

/* Describes the first METRIC_LIMIT sample types. True if the file is one of our own exports. */
bool pprof_describe_metrics(const struct tables *tables, struct functions *functions,
                            struct metrics *metrics);

void pprof_state_facts(const struct tables *tables, struct document *document);

#endif
