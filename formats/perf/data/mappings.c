#include "formats/perf/data/mappings.h"

#include "base/bisect.h"

void mappings_add(struct mappings *mappings, struct mapping mapping)
{
    mapping.order = (uint32_t)mappings->all.count;
    if (mapping.start < mapping.end)
        vec_push(&mappings->all, mapping);
}

static int by_start(const void *left, const void *right)
{
    const struct mapping *a = left;
    const struct mapping *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void mappings_index(struct mappings *mappings)
{
    struct mapping *all = mappings->all.at;
    if (mappings->all.count == 0)
        return;

    qsort(all, mappings->all.count, sizeof *all, by_start);
    for (uint32_t i = 0; i < mappings->all.count; i++) {
        uint32_t longer = i - 1;
        while (longer != NO_ID && all[longer].end <= all[i].end)
            longer = all[longer].longer;
        all[i].longer = longer;
    }
}

static uint32_t count_starting_by(const struct mappings *mappings, uint64_t address)
{
    size_t later;
    BISECT(later, 0, mappings->all.count, mappings->all.at[later].start <= address);
    return (uint32_t)later;
}

const struct mapping *mappings_find(const struct mappings *mappings, uint64_t address,
                                    uint64_t time, struct extent *extent)
{
    const uint32_t count = count_starting_by(mappings, address);
    if (count < mappings->all.count)
        extent->high = MIN(extent->high, mappings->all.at[count].start - 1);

    const struct mapping *latest = NULL;
    for (uint32_t i = count - 1; i != NO_ID;) {
        const struct mapping *mapping = &mappings->all.at[i];
        if (mapping->end <= address) {
            extent->low = MAX(extent->low, mapping->end);
            i = mapping->longer;
            continue;
        }

        extent->low = MAX(extent->low, mapping->start);
        extent->high = MIN(extent->high, mapping->end - 1);
        if (mapping->since > time)
            extent->until = MIN(extent->until, mapping->since - 1);
        else if (!latest || mapping->order > latest->order)
            latest = mapping;
        i--;
    }

    if (latest)
        extent->from = MAX(extent->from, latest->since);
    return latest;
}
