/* A range of time as a user writes it: "2.04s..2.4s", "..500ms" or "25%..". */
#ifndef QUERY_SAMPLES_TIME_TEXT_H
#define QUERY_SAMPLES_TIME_TEXT_H

#include "base/buffer.h"
#include "base/error.h"
#include "model/samples.h"

/* Percentages are of `extent`, which also gives an end that is left out. */
bool time_range_parse(struct text text, struct time_range extent, struct time_range *range,
                      struct error *error);

/* Each writes every digit that is needed to read the same time back. */
void time_add_exact(struct buffer *out, int64_t nanoseconds);
void time_range_add_exact(struct buffer *out, struct time_range range);

#endif
