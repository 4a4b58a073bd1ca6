/* The figures of a run that are no rows of a table, for people and for programs. */
#ifndef QUERY_RUNTIME_SUMMARY_H
#define QUERY_RUNTIME_SUMMARY_H

#include "query/runtime/figures.h"

/* Adds whole lines of at most 78 characters, with the digits that +RTS -s gives. */
void summary_add_lines(struct buffer *lines, const struct run_part *part,
                       const struct run_figures *figures);

/* What the log has no events for is left out, rather than stated as 0. */
void summary_state_facts(struct table *table, const struct runtime *runtime,
                         const struct run_figures *figures);

#endif
