/* The filters on a call tree, each in linear time. */
#ifndef QUERY_FILTER_TREE_FILTERS_H
#define QUERY_FILTER_TREE_FILTERS_H

#include "query/filter/filter.h"
#include "query/filter/groups.h"

/* For FILTER_FOCUS, FILTER_KEEP, FILTER_DROP and FILTER_HIDE. */
struct profile *tree_filter_matches(const struct profile *profile, enum filter_kind kind,
                                    const bool *matches, struct error *error);
/* Hides and drops at once. Either set of functions may be NULL. */
struct profile *tree_remove(const struct profile *profile, const bool *hidden, const bool *dropped,
                            struct error *error);
struct profile *tree_subtrees(struct profile *profile, const id_vec *nodes, struct error *error);
struct profile *tree_fold_recursion(const struct profile *profile, struct error *error);
struct profile *tree_group(const struct profile *profile, const function_id *group_of,
                           enum grouping grouping, struct error *error);
struct profile *tree_rename(const struct profile *profile, const struct renaming *renaming,
                            struct error *error);

#endif
