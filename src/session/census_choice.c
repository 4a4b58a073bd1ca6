#include "session/census_choice.h"

#include "query/samples/choose.h"

/* From the start of one side's chosen time to its end; empty if it has none. A filter that does not
 * fit the file is reported when the samples are chosen. */
static struct time_range chosen_time(const struct document *document, const struct recipe *recipe,
                                     bool of_baseline)
{
    struct selection selection = {0};
    struct error error = {0};
    for (size_t i = 0; i < recipe->filters.count && !error.message; i++) {
        const struct filter *filter = &recipe->filters.at[i];
        if (filter_chooses_time(filter->kind) &&
            filter_chooses_baseline(filter->kind) == of_baseline)
            selection_narrow_time(&selection, document, filter, &error);
    }

    const struct time_range range = selection_bounds(&selection);
    selection_free(&selection);
    error_clear(&error);
    return range;
}

static size_t censuses_before(const struct heap *heap, int64_t time)
{
    size_t count = 0;
    while (count < heap->censuses.count && heap->censuses.at[count].nanoseconds < time)
        count++;
    return count;
}

struct census_range {
    size_t first, last;
};

/* A time that holds fewer than two with bands takes the nearest on each side too, as growth needs
 * two. */
static struct census_range censuses_within(const struct heap *heap, struct time_range time)
{
    const size_t first = censuses_before(heap, time.start);
    const size_t limit = censuses_before(heap, time.end);
    if (limit >= first + 2) {
        const struct census_range inside = {heap_detailed_census(heap, first, 1),
                                            heap_detailed_census(heap, limit - 1, -1)};
        if (inside.first < inside.last && inside.first >= first && inside.last < limit)
            return inside;
    }

    const size_t after = MIN(limit, heap->censuses.count - 1);
    return (struct census_range){heap_detailed_census(heap, first - (first > 0), -1),
                                 heap_detailed_census(heap, after, 1)};
}

static size_t choose_census(const struct heap *heap, size_t named, struct time_range time)
{
    if (named < heap->censuses.count)
        return named;
    if (time_range_is_empty(time) || heap->censuses.count == 0)
        return heap_detailed_census(heap, heap->peak, -1);
    return censuses_within(heap, time).last;
}

struct census_choice censuses_choose(const struct session *session, const struct recipe *recipe)
{
    const struct document *document = &session->document;
    const struct heap *heap = &document->heap;
    struct census_choice choice = {choose_census(heap, recipe->census, (struct time_range){0}),
                                   recipe->base_census, NO_CENSUS};
    if (!recipe->shows_census)
        return choice;

    const struct time_range time = chosen_time(document, recipe, false);
    choice.census = choose_census(heap, recipe->census, time);
    if (choice.base_census != NO_CENSUS)
        return choice;

    const struct document *other = recipe->compare ? &session->baseline : document;
    const struct time_range base_time = chosen_time(other, recipe, true);
    const bool has_base_time = !time_range_is_empty(base_time);
    if (recipe->compare && has_base_time)
        choice.in_baseline = choose_census(&other->heap, NO_CENSUS, base_time);
    else if (recipe->compare)
        choice.in_baseline =
            choose_census(&other->heap, recipe->census, chosen_time(other, recipe, false));
    else if (heap->censuses.count && has_base_time)
        choice.base_census = censuses_within(heap, base_time).last;
    else if (heap->censuses.count && !time_range_is_empty(time))
        choice.base_census = censuses_within(heap, time).first;
    return choice;
}
