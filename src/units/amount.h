/* Costs and shares, written for people. Everything written is ASCII. */
#ifndef UNITS_AMOUNT_H
#define UNITS_AMOUNT_H

#include "base/buffer.h"
#include "model/metric.h"

/* Three significant digits and a unit: "12.4 s", "9.81 GB", "76.8k". */
void amount_add(struct buffer *out, const struct metric *metric, int64_t value);

/* Every digit, in groups of three: "1,234,567". */
void amount_add_grouped(struct buffer *out, uint64_t value);

/* A percentage with one decimal and no sign after it: "60.5". */
void amount_add_share(struct buffer *out, int64_t part, int64_t whole);

extern const struct metric plain_count, plain_bytes, plain_nanoseconds;

#endif
