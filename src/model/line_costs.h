/* Costs by source line, for the formats that record them. They describe the whole profile. */
#ifndef MODEL_LINE_COSTS_H
#define MODEL_LINE_COSTS_H

#include "model/functions.h"
#include "model/metric.h"

struct source_line {
    const char *file; /* from functions_keep(), so files compare by pointer */
    uint32_t number;
    bool of_calls; /* the cost is that of the calls that the line makes, and not its own */
};

/* Zeroed, it is empty. A line may be listed more than once: its costs are then added up. */
struct line_costs {
    metric_id metric_count; /* set before the first line: the profile's first so many metrics */
    VEC(struct source_line) lines;
    VEC(int64_t) values; /* one per metric for each line */
};

/* Lists a line with no cost yet, and returns where its values begin. */
size_t line_costs_add(struct line_costs *costs, struct source_line line);

/* Lists the lines of `more` too, pairing the metrics by name. */
void line_costs_append(struct line_costs *costs, const struct metrics *metrics,
                       const struct line_costs *more, const struct metrics *more_metrics);
void line_costs_free(struct line_costs *costs);

#endif
