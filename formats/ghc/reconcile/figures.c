#include "formats/ghc/reconcile/figures.h"

/* The costs within half a step of a figure; there may be none. */
static struct range range_around(figure share, int64_t total, enum ties ties)
{
    enum { HALVES = 2 * FULL_FIGURE };
    const int64_t half = total / HALVES, rest = total % HALVES;
    const int64_t below = 2 * share - 1, above = 2 * share + 1, margin = ties == TIES_AVOIDED;
    struct range range = {0, total};
    if (share > 0 && total > 0)
        range.low = below * half + (below * rest + HALVES - 1 + margin) / HALVES;
    if (share < FULL_FIGURE && total > 0)
        range.high = above * half + (above * rest + HALVES - margin) / HALVES - 1;
    return range;
}

void column_set_ranges(struct cost_column *column, enum ties ties)
{
    for (unsigned share = 0; share <= FULL_FIGURE; share++) {
        struct range range = range_around((figure)share, column->total, ties);
        if (range.low > range.high)
            range = range_around((figure)share, column->total, TIES_ALLOWED);
        /* A figure that no whole cost gives stands for either neighbour. */
        column->range_of[share] =
            (struct range){MIN(range.low, range.high), MAX(range.low, range.high)};
    }
}

struct range *column_function_ranges(const struct cost_column *column)
{
    const struct figures *figures = column->figures;
    const uint32_t count = column->function_count;
    const bool capped = figures->summary_is_exhaustive;
    struct range *ranges = memory_alloc(count, sizeof *ranges);
    for (function_id id = 0; id < count; id++)
        ranges[id] = (struct range){0, column->total / (capped ? SUMMARY_FRACTION : 1)};

    /* Without spans, several rows of the summary can be one function. */
    for (size_t i = 0; i < figures->summary.count; i++)
        ranges[figures->summary.at[i].function].high = 0;
    for (size_t i = 0; i < figures->summary.count; i++) {
        const struct summary_row *row = &figures->summary.at[i];
        const struct range printed = column->range_of[row->self[column->metric]];
        struct range *range = &ranges[row->function];
        range->low = saturating_add(range->low, printed.low);
        range->high = saturating_add(range->high, printed.high);
    }
    return ranges;
}

void figures_mark_incomplete(struct figures *figures, const struct builder *builder, node_id node)
{
    for (; node != TREE_ROOT && !figures->rows.at[node].incomplete;
         node = builder_parent(builder, node))
        figures->rows.at[node].incomplete = true;
}
