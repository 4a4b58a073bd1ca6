/* Puts one thread's slices in the order in which they nest.
 *
 * Nearly all are written as they begin or as they end. Read backwards, each of those only has to
 * wait for the ones inside it, and just the strays need a sort. That saves 20 ms for 640,000. */
#include "formats/trace/trace.h"

struct ordering {
    const struct slice *slices;
    uint32_t total;
    bool later_is_outer; /* of two with the same times */
    id_vec backwards;    /* the slices that fell into order, the last first */
    bool *is_stray;      /* by slice */
    size_t stray_count;
};

/* Whether slices were written when they ended, as clang does. */
static bool are_written_at_end(const struct trace_thread *thread)
{
    size_t earlier_starts = 0, earlier_ends = 0;
    for (size_t i = 1; i < thread->slices.count; i++) {
        const struct slice *slice = &thread->slices.at[i];
        earlier_starts += slice->range.start < slice[-1].range.start;
        earlier_ends += slice->range.end < slice[-1].range.end;
    }
    return earlier_starts > earlier_ends;
}

static inline bool comes_before(const struct ordering *ordering, uint32_t a, uint32_t b)
{
    const struct time_range first = ordering->slices[a].range, second = ordering->slices[b].range;
    if (first.start != second.start)
        return first.start < second.start;
    if (first.end != second.end)
        return first.end > second.end;
    return (a > b) == ordering->later_is_outer;
}

static inline void place(struct ordering *ordering, uint32_t slice)
{
    id_vec *backwards = &ordering->backwards;
    if (backwards->count == 0 || comes_before(ordering, slice, *vec_last(backwards))) {
        vec_push(backwards, slice);
    } else {
        ordering->is_stray[slice] = true;
        ordering->stray_count++;
    }
}

static void place_as_written(struct ordering *ordering)
{
    id_vec waiting = {0};
    for (uint32_t slice = ordering->total; slice-- > 0;) {
        if (time_range_is_empty(ordering->slices[slice].range))
            continue;
        while (waiting.count && comes_before(ordering, slice, *vec_last(&waiting)))
            place(ordering, waiting.at[--waiting.count]);
        vec_push(&waiting, slice);
    }

    while (waiting.count)
        place(ordering, waiting.at[--waiting.count]);
    vec_free(&waiting);
}

/* To be freed. */
static struct keyed *sort_strays(const struct ordering *ordering)
{
    const struct slice *slices = ordering->slices;
    struct keyed *strays = memory_alloc(ordering->stray_count, sizeof *strays);
    size_t count = 0;
    for (uint32_t i = 0; i < ordering->total; i++) {
        const uint32_t slice = ordering->later_is_outer ? ordering->total - 1 - i : i;
        if (ordering->is_stray[slice])
            strays[count++] = (struct keyed){key_ascending(slices[slice].range.start), slice};
    }
    sort_keyed(strays, count);

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strays[end].key == strays[first].key)
            end++;
        for (size_t i = first; i < end; i++)
            strays[i].key = key_descending(slices[strays[i].id].range.end);
        sort_keyed(&strays[first], end - first);
    }
    return strays;
}

/* Turns `backwards` round, and merges the strays into it from the end. */
static id_vec merge_strays(const struct ordering *ordering, const struct keyed *strays)
{
    id_vec order = ordering->backwards;
    ids_reverse(order.at, order.count);

    size_t placed = order.count;
    vec_extend(&order, placed + ordering->stray_count);
    for (size_t left = ordering->stray_count; left > 0; left--) {
        const uint32_t stray = strays[left - 1].id;
        for (; placed > 0 && comes_before(ordering, stray, order.at[placed - 1]); placed--)
            order.at[placed + left - 1] = order.at[placed - 1];
        order.at[placed + left - 1] = stray;
    }
    return order;
}

id_vec slices_in_order(const struct trace_thread *thread)
{
    struct ordering ordering = {.slices = thread->slices.at,
                                .total = (uint32_t)thread->slices.count,
                                .later_is_outer = are_written_at_end(thread),
                                .is_stray = memory_zeroed(thread->slices.count, sizeof(bool))};
    vec_reserve(&ordering.backwards, ordering.total);
    place_as_written(&ordering);

    struct keyed *strays = sort_strays(&ordering);
    const id_vec order = merge_strays(&ordering, strays);
    free(strays);
    free(ordering.is_stray);
    return order;
}
