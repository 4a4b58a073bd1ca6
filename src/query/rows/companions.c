#include "query/rows/companions.h"

/* Valgrind's: data reads that miss the first and the last cache, mispredicted branches, and so on.
 */
static const char *const misses[] = {"D1mr", "DLmr", "Bcm", "D1mw", "DLmw", "I1mr", "ILmr", "Bim"};

enum { RANK_OTHER_MISS = LENGTH(misses), RANK_SAME_UNIT, RANK_REST, RANK_COUNT };

/* A miss says why code is slow, where a count of reads only follows that of instructions. */
static unsigned rank_of(const struct metric *metric, const struct metric *shown)
{
    for (unsigned i = 0; i < LENGTH(misses); i++)
        if (strcmp(metric->name, misses[i]) == 0)
            return i;
    if (strstr(metric->name, "miss"))
        return RANK_OTHER_MISS;
    return strcmp(metric->unit, shown->unit) == 0 ? RANK_SAME_UNIT : RANK_REST;
}

/* The number of samples has the same shares as what was sampled. */
static bool tells_more(const struct profile *profile, metric_id id)
{
    const struct metric *metric = &profile->metrics.at[id];
    return metric->kind == METRIC_COST && strcmp(metric->name, "samples") != 0 &&
           profile_magnitude(profile, id) != 0;
}

void companion_costs(const struct profile *profile, metric_id shown, id_vec *out)
{
    const struct metrics *metrics = &profile->metrics;
    for (unsigned rank = 0; rank < RANK_COUNT; rank++)
        for (metric_id id = 0; id < profile_metric_count(profile); id++)
            if (id != shown && rank_of(&metrics->at[id], &metrics->at[shown]) == rank &&
                tells_more(profile, id))
                vec_push(out, id);
}
