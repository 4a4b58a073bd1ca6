#include "model/line_costs.h"

#include "base/arithmetic.h"
#include "model/line_packer.h"

static inline bool shares_entry(const struct line_cost *a, const struct line_cost *b)
{
    return a->function == b->function && a->callee == b->callee && a->node == b->node &&
           a->frame.file == b->frame.file && a->frame.binary == b->frame.binary;
}

/* A function's own costs are interrupted by its calls, so their entry is one of the last few. */
static inline uint32_t find_entry(struct line_costs *costs, const struct line_cost *cost)
{
    enum { MOST_TRIES = 8 };
    const size_t count = costs->entries.count;
    if (count && shares_entry(&costs->entries.at[costs->last.entry], cost))
        return costs->last.entry;

    for (size_t back = 1; back <= MIN(count, MOST_TRIES); back++)
        if (shares_entry(&costs->entries.at[count - back], cost))
            return (uint32_t)(count - back);

    struct line_cost entry = *cost;
    entry.frame.line = 0;
    entry.frame.address = 0;
    return (uint32_t)vec_push(&costs->entries, entry);
}

void line_costs_add(struct line_costs *costs, const struct line_cost *cost, const int64_t *values,
                    metric_id value_count)
{
    const struct line_position next = {find_entry(costs, cost), cost->frame.line,
                                       cost->frame.address};
    line_costs_pack(costs, next, values, value_count);
}

/* Moves past one packed cost, and adds its values to the cursor's. */
static void take_cost(struct line_cursor *cursor)
{
    const unsigned char *const packed = (const unsigned char *)cursor->costs->packed.at;
    const unsigned char *from = packed + cursor->offset;
    const unsigned first_byte = *from++;

    if (first_byte & NEW_ENTRY)
        cursor->position.entry += (uint32_t)unpack_number(&from);
    if (first_byte & NEW_LINE)
        cursor->position.line += (uint32_t)unpack_number(&from);
    cursor->position.address += unpack_number(&from);

    for (metric_id metric = 0; metric < first_byte % NEW_ENTRY; metric++)
        cursor->values[metric] =
            saturating_add(cursor->values[metric], (int64_t)unpack_number(&from));
    cursor->offset = (size_t)(from - packed);
}

static bool stays_on_line(const struct line_cursor *cursor)
{
    const struct buffer *packed = &cursor->costs->packed;
    return cursor->offset < packed->count &&
           !((unsigned char)packed->at[cursor->offset] & (NEW_ENTRY | NEW_LINE));
}

bool line_cursor_next(struct line_cursor *cursor)
{
    const struct line_costs *costs = cursor->costs;
    if (cursor->offset == costs->packed.count)
        return false;

    memset(cursor->values, 0, costs->metric_count * sizeof *cursor->values);
    do
        take_cost(cursor);
    while (cursor->merges_addresses && stays_on_line(cursor));

    cursor->cost = costs->entries.at[cursor->position.entry];
    cursor->cost.frame.line = cursor->position.line;
    if (!cursor->merges_addresses)
        cursor->cost.frame.address = cursor->position.address;
    return true;
}

void line_costs_free(struct line_costs *costs)
{
    vec_free(&costs->entries);
    vec_free(&costs->packed);
    costs->last = (struct line_position){0};
}
