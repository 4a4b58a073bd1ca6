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

/* For people: "2.04 s", with the digits that it takes to tell times `grain` apart. */
void time_add_rounded(struct buffer *out, int64_t nanoseconds, int64_t grain);
/* Such as "2.04 s..2.40 s", with the digits that give its length to within a tenth. */
void time_range_add_rounded(struct buffer *out, struct time_range range);

/* The same for a range as it was written. One with a percentage or an open end stays as it is. */
void time_range_add_readable(struct buffer *out, struct text written);

#endif
