/* The columns that tables of samples have in common: a cost, its share, and its change. */
#ifndef QUERY_TABLES_COST_COLUMNS_H
#define QUERY_TABLES_COST_COLUMNS_H

#include "query/tables/kinds.h"

/* Their places, counted from the first of them. */
enum { COST_BEFORE, COST_TOTAL, COST_SHARE, COST_CHANGE, COST_BASE_TOTAL, COST_COLUMN_COUNT };

/* Whether samples lie behind what is on show, which those of a heap census do not. */
bool request_has_samples(const struct table_request *request);

/* Whether two runs, or the samples of two times, are compared. A heap's growth over the chosen time
 * is shown as a comparison too, but is none for these tables. */
bool request_has_two_sides(const struct table_request *request);

/* Describes the columns from `first` on. Without samples they are hidden. */
void cost_columns_describe(struct table_column *columns, size_t first,
                           const struct table_request *request);

/* `cells` is the first of a row's cost cells. */
void cost_cells_set(int64_t *cells, int64_t before, int64_t after);

/* States the metric and the totals, under a caption such as "time by `noun`". */
void cost_table_describe(struct table *table, const struct table_request *request,
                         const char *noun);

/* For a table by time. If the baseline is a mean of runs or has no times, it cannot be divided so:
 * this then takes its columns away and says why. Returns whether there is a baseline to divide. */
bool cost_table_divides_baseline(struct table *table, size_t first,
                                 const struct table_request *request);

#endif
