#include "query/samples/span_levels.h"

#include "base/bisect.h"

struct span_levels span_levels_make(const struct tracks *tracks)
{
    struct span_levels levels = {.tracks = tracks};
    int64_t taken_until[SPAN_LEVEL_LIMIT] = {0};

    for (uint32_t span = 0; span < tracks->spans.count; span++) {
        const struct time_range range = tracks->spans.at[span].range;
        size_t level = 0;
        while (level < levels.count && taken_until[level] > range.start)
            level++;
        if (level == SPAN_LEVEL_LIMIT || time_range_is_empty(range))
            continue;

        vec_push(&levels.at[level], span);
        taken_until[level] = range.end;
        levels.count = MAX(levels.count, level + 1);
    }
    return levels;
}

void span_levels_free(struct span_levels *levels)
{
    for (size_t level = 0; level < levels->count; level++)
        vec_free(&levels->at[level]);
    levels->count = 0;
}

size_t span_levels_main(const struct span_levels *levels)
{
    for (size_t level = 0; level < levels->count; level++)
        if (levels->at[level].count > 1)
            return level;
    return 0;
}

size_t span_levels_find(const struct span_levels *levels, size_t level, int64_t time)
{
    size_t first;
    BISECT(first, 0, levels->at[level].count,
           span_levels_at(levels, level, first)->range.end <= time);
    return first;
}
