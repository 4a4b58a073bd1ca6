#include "symbols/ranges.h"

#include "base/bisect.h"
#include "base/sort.h"

void ranges_settle(address_ranges *ranges)
{
    struct keyed *order = memory_alloc(ranges->count, sizeof *order);
    for (uint32_t i = 0; i < ranges->count; i++)
        order[i] = (struct keyed){ranges->at[i].start, i};
    sort_keyed(order, ranges->count);

    address_ranges settled = {0};
    uint64_t reached = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        struct address_range range = ranges->at[order[i].id];
        range.start = MAX(range.start, reached);
        if (range.start < range.end) {
            vec_push(&settled, range);
            reached = range.end;
        }
    }
    free(order);
    vec_free(ranges);
    *ranges = settled;
}

uint32_t ranges_find(const address_ranges *ranges, uint64_t address)
{
    size_t first;
    BISECT(first, 0, ranges->count, ranges->at[first].end <= address);
    if (first == ranges->count || address < ranges->at[first].start)
        return NO_ID;
    return ranges->at[first].id;
}
