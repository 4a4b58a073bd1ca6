#include "formats/v8/line_ticks.h"

enum { MOST_METRICS = 2 };

/* What a node has that no line has been given yet. */
struct remainder {
    int64_t ticks, cost[MOST_METRICS];
};

struct booking {
    const struct builder *builder;
    struct file_lines *lines;
    struct map line_of; /* by function and number */
    VEC(struct remainder) remainders;
    struct map remainder_of; /* by node */
};

static struct remainder *find_remainder(struct booking *booking, node_id node)
{
    const uint32_t next = (uint32_t)booking->remainders.count;
    const uint32_t index = map_intern(&booking->remainder_of, node, next);
    if (index == next) {
        struct remainder all = {0};
        for (metric_id metric = 0; metric < booking->lines->metric_count; metric++)
            all.cost[metric] = booking->builder->cost[metric][node + 1];
        vec_push(&booking->remainders, all);
    }
    return &booking->remainders.at[index];
}

/* Where the line's values begin. */
static size_t find_line(struct booking *booking, function_id function, uint32_t number)
{
    struct functions *functions = booking->builder->functions;
    struct file_lines *lines = booking->lines;
    const uint32_t line =
        map_intern(&booking->line_of, map_pair(function, number), (uint32_t)lines->lines.count);
    if (line == lines->lines.count) {
        const struct text file = span_of(function_at(functions, function)->location).file;
        file_lines_add(
            lines, (struct source_line){.file = functions_keep(functions, file), .number = number});
    }
    return (size_t)line * lines->metric_count;
}

/* Each line takes its share of what is left, so that the shares add up exactly. */
static void book_line(struct booking *booking, node_id node, const struct line_ticks *ticks)
{
    const size_t first = find_line(booking, booking->builder->function[node], ticks->line);
    struct remainder *left = find_remainder(booking, node);
    const double share = ratio_of(ticks->count, left->ticks);
    left->ticks -= ticks->count;
    for (metric_id metric = 0; metric < booking->lines->metric_count; metric++) {
        const int64_t part = share_of(left->cost[metric], share);
        int64_t *self = &booking->lines->values.at[first + metric];
        left->cost[metric] -= part;
        *self = saturating_add(*self, part);
    }
}

void line_ticks_book(const struct v8_recording *recording, const node_id *place,
                     const struct builder *builder, struct file_lines *lines)
{
    const struct line_ticks *const all = recording->line_ticks.at;
    struct booking booking = {.builder = builder, .lines = lines};
    lines->metric_count = MIN(builder->metrics.count, MOST_METRICS);
    for (size_t i = 0; i < recording->line_ticks.count; i++)
        if (place[all[i].node] != TREE_ROOT)
            find_remainder(&booking, place[all[i].node])->ticks += all[i].count;
    for (size_t i = 0; i < recording->line_ticks.count; i++)
        if (place[all[i].node] != TREE_ROOT)
            book_line(&booking, place[all[i].node], &all[i]);
    vec_free(&booking.remainders);
    map_free(&booking.remainder_of);
    map_free(&booking.line_of);
}
