#include "query/runtime/part.h"

#include <assert.h>

struct run_part run_part_of(const struct table_request *request)
{
    const struct document *document = request->document;
    assert(document->runtime);
    struct run_part part = {document->runtime, &document->tracks, &document->tracks.extent, 1,
                            true};

    const struct selection *selection = request->selection;
    if (selection && selection->by_time) {
        part.ranges = selection->ranges.at;
        part.range_count = selection->ranges.count;
        part.is_whole = false;
    }
    return part;
}

static size_t first_range_ending_after(const struct run_part *part, int64_t time)
{
    size_t low = 0;
    size_t high = part->range_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (part->ranges[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool run_part_contains(const struct run_part *part, int64_t time)
{
    const size_t index = first_range_ending_after(part, time);
    return index < part->range_count && part->ranges[index].start <= time;
}

int64_t run_part_overlap(const struct run_part *part, struct time_range range)
{
    int64_t sum = 0;
    for (size_t i = first_range_ending_after(part, range.start); i < part->range_count; i++) {
        const struct time_range common = time_range_overlap(part->ranges[i], range);
        if (time_range_is_empty(common))
            break;
        sum += common.end - common.start;
    }
    return sum;
}
