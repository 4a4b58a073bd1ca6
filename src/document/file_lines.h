/* Costs by source line, for the formats that record them. They describe the whole profile. */
#ifndef DOCUMENT_FILE_LINES_H
#define DOCUMENT_FILE_LINES_H

#include "model/functions.h"
#include "model/metric.h"

struct source_line {
    const char *file; /* from functions_keep(), so files compare by pointer */
    uint32_t number;
    bool of_calls; /* the cost is that of the calls that the line makes, and not its own */
};

/* Zeroed, it is empty. A line may be listed more than once: its costs are then added up. */
struct file_lines {
    metric_id metric_count; /* set before the first line: the profile's first so many metrics */
    VEC(struct source_line) lines;
    VEC(int64_t) values; /* one per metric for each line */
};

/* Lists a line with no cost yet, and returns where its values begin. */
size_t file_lines_add(struct file_lines *costs, struct source_line line);

/* Lists the lines of `more` too, pairing the metrics by name. */
void file_lines_append(struct file_lines *costs, const struct metrics *metrics,
                       const struct file_lines *more, const struct metrics *more_metrics);
void file_lines_free(struct file_lines *costs);

#endif
