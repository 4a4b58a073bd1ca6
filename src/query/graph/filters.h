/* The filters on a call graph. It has no stacks, so they follow its flow and give estimates. */
#ifndef QUERY_GRAPH_FILTERS_H
#define QUERY_GRAPH_FILTERS_H

#include "query/filter/filter.h"
#include "query/rows/rows.h"

/* For FILTER_FOCUS, FILTER_KEEP and FILTER_DROP. */
struct profile *graph_filter_paths(const struct profile *profile, enum filter_kind kind,
                                   const bool *matches, struct error *error);

/* `tops` are rows of the graph's tree. */
struct profile *graph_subtrees(struct rows *rows, const id_vec *tops, struct error *error);

struct profile *graph_group(const struct profile *profile, const function_id *group_of,
                            struct error *error);

/* `to` is by function. Those that it makes equal merge. */
struct profile *graph_rename(const struct profile *profile, const function_id *to,
                             struct error *error);

/* `note` says so if a match shares a cycle with visible functions, which makes it rougher. */
struct profile *graph_hide(const struct profile *profile, const bool *matches, const char **note,
                           struct error *error);

/* The cost spent in or under a match. */
int64_t graph_cost_under(const struct profile *profile, const bool *matches, metric_id metric);

#endif
