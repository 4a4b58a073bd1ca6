/* Spans laid out in levels, so that none on one level overlap:
 *
 *     level 0    |load                |serve          |
 *     level 1      |read  |parse |      |job | |job |
 *     level 2                             |job |         */
#ifndef QUERY_SAMPLES_SPAN_LEVELS_H
#define QUERY_SAMPLES_SPAN_LEVELS_H

#include "model/tracks.h"

/* A span that would lie deeper, and one of no length, is on no level. */
enum { SPAN_LEVEL_LIMIT = 4 };

struct span_levels {
    const struct tracks *tracks;
    id_vec at[SPAN_LEVEL_LIMIT]; /* of tracks.spans, in order of time */
    size_t count;
};

struct span_levels span_levels_make(const struct tracks *tracks);
void span_levels_free(struct span_levels *levels);

/* The level of the phases: the first that is more than one span round everything. */
size_t span_levels_main(const struct span_levels *levels);

/* The first place on a level whose span ends after `time`; it may be the level's count. */
size_t span_levels_find(const struct span_levels *levels, size_t level, int64_t time);

static inline const struct time_span *span_levels_at(const struct span_levels *levels, size_t level,
                                                     size_t place)
{
    return &levels->tracks->spans.at[levels->at[level].at[place]];
}

#endif
