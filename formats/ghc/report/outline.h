/* A profile in the shape that both kinds of report demand: one root, ticks, bytes and entries. */
#ifndef FORMATS_GHC_REPORT_OUTLINE_H
#define FORMATS_GHC_REPORT_OUTLINE_H

#include "formats/ghc/report/run.h"

struct ghc_outline {
    const struct export *export;
    const struct tree *tree;
    node_id root;                  /* TREE_ROOT if one has to be made up */
    function_id root_function;     /* of a made-up root */
    metric_id source[GHC_METRICS]; /* the profile's metric for each column, or NO_ID */
    int64_t units_per_tick;
    double tick_microseconds, seconds;
    int64_t processors;
    const char *program, *date;
};

/* Fails if a report cannot hold the chosen metric. */
bool ghc_outline_start(struct ghc_outline *outline, const struct export *export);

/* One flag for each function: whether a row has it. To be freed. */
bool *ghc_outline_functions(const struct ghc_outline *outline);

const char *ghc_fact_or(const struct document *document, const char *key, const char *fallback);

/* In each of these `node` may be TREE_ROOT. */
static inline function_id ghc_outline_function(const struct ghc_outline *outline, node_id node)
{
    return node == TREE_ROOT ? outline->root_function : outline->tree->function[node];
}

static inline int64_t ghc_outline_in_column(const struct ghc_outline *outline, metric_id column,
                                            int64_t value)
{
    return column == GHC_TIME && value ? value / outline->units_per_tick : value;
}

static inline int64_t ghc_outline_self(const struct ghc_outline *outline, metric_id column,
                                       node_id node)
{
    const metric_id metric = outline->source[column];
    if (metric == NO_ID)
        return 0;
    return ghc_outline_in_column(outline, column,
                                 node == TREE_ROOT ? outline->tree->root_cost[metric]
                                                   : tree_self(outline->tree, metric, node));
}

static inline int64_t ghc_outline_total(const struct ghc_outline *outline, metric_id column,
                                        node_id node)
{
    const metric_id metric = outline->source[column];
    if (metric == NO_ID)
        return 0;
    return ghc_outline_in_column(outline, column,
                                 node == TREE_ROOT ? tree_grand_total(outline->tree, metric)
                                                   : tree_total(outline->tree, metric, node));
}

bool ghc_json_write(const struct export *export);
bool ghc_text_write(const struct export *export);

#endif
