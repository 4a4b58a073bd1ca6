/* Reads a run of records on a second thread, a few blocks ahead. Copying stacks out of the kernel
 * takes nearly as long as unwinding them: 50 ms for 335 MB.
 *
 * Each block goes on into the next, so a record lies whole in the block where it begins. */
#ifndef FORMATS_PERF_DATA_READ_AHEAD_H
#define FORMATS_PERF_DATA_READ_AHEAD_H

#include "formats/perf/data/file.h"

struct read_ahead;

struct read_ahead *read_ahead_start(struct perf_part part);

/* The bytes from an offset on, until the next call. They are enough for any record, unless the part
 * or its file ends first. The offset may never go back. */
struct text read_ahead_at(struct read_ahead *ahead, uint64_t offset);

/* Accepts NULL. */
void read_ahead_end(struct read_ahead *ahead);

#endif
