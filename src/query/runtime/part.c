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

bool run_part_contains(const struct run_part *part, int64_t time)
{
    return ranges_contain(part->ranges, part->range_count, time);
}

int64_t run_part_overlap(const struct run_part *part, struct time_range range)
{
    return ranges_overlap(part->ranges, part->range_count, range);
}
