#include "document/file_lines.h"

size_t file_lines_add(struct file_lines *costs, struct source_line line)
{
    const size_t first = costs->values.count;
    vec_push(&costs->lines, line);
    vec_extend(&costs->values, first + costs->metric_count);
    return first;
}

void file_lines_append(struct file_lines *costs, const struct metrics *metrics,
                       const struct file_lines *more, const struct metrics *more_metrics)
{
    const metric_id count = costs->metric_count;
    metric_id paired[METRIC_LIMIT];
    for (metric_id metric = 0; metric < count; metric++)
        paired[metric] = metrics_find(more_metrics, text_of(metrics->at[metric].name));
    for (size_t line = 0; line < more->lines.count; line++) {
        const size_t to = file_lines_add(costs, more->lines.at[line]);
        for (metric_id metric = 0; metric < count; metric++)
            if (paired[metric] < more->metric_count)
                costs->values.at[to + metric] =
                    more->values.at[line * more->metric_count + paired[metric]];
    }
}

void file_lines_free(struct file_lines *costs)
{
    vec_free(&costs->lines);
    vec_free(&costs->values);
}
