/* Finds which of many ranges of addresses holds one. A zeroed set is empty. */
#ifndef SYMBOLS_RANGES_H
#define SYMBOLS_RANGES_H

#include "base/map.h"
#include "base/vec.h"

struct address_range {
    uint64_t start, end;
    uint32_t id;
};

typedef VEC(struct address_range) address_ranges;

/* Sorts the ranges and trims away their overlaps. The one that starts first keeps what they share,
 * or else the one that was added first. */
void ranges_settle(address_ranges *ranges);

/* The id of the range that holds an address, or NO_ID. */
uint32_t ranges_find(const address_ranges *ranges, uint64_t address);

#endif
