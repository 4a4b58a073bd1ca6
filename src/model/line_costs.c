#include "model/line_costs.h"

size_t line_costs_add(struct line_costs *costs, const char *file, uint32_t number)
{
    const size_t first = costs->self.count;
    vec_push(&costs->lines, (struct source_line){file, number});
    vec_extend(&costs->self, first + costs->metric_count);
    vec_extend(&costs->calls, first + costs->metric_count);
    return first;
}

void line_costs_append(struct line_costs *costs, const struct metrics *metrics,
                       const struct line_costs *more, const struct metrics *more_metrics)
{
    for (size_t line = 0; line < more->lines.count; line++) {
        const size_t to =
            line_costs_add(costs, more->lines.at[line].file, more->lines.at[line].number);
        for (metric_id metric = 0; metric < costs->metric_count; metric++) {
            const metric_id other = metrics_find(more_metrics, text_of(metrics->at[metric].name));
            if (other >= more->metric_count)
                continue;
            costs->self.at[to + metric] = more->self.at[line * more->metric_count + other];
            costs->calls.at[to + metric] = more->calls.at[line * more->metric_count + other];
        }
    }
}

void line_costs_free(struct line_costs *costs)
{
    vec_free(&costs->lines);
    vec_free(&costs->self);
    vec_free(&costs->calls);
}
