/* A profile in the shape that both kinds of report demand: one root, ticks, bytes and entries. */
#ifndef FORMATS_GHC_REPORT_WRITER_H
#define FORMATS_GHC_REPORT_WRITER_H

#include "formats/ghc/report/run.h"

struct ghc_report {
    const struct export *export;
    const struct tree *tree;
    node_id root;                     /* TREE_ROOT if one has to be made up */
    function_id root_function;        /* of a made-up root */
    metric_id metric_of[GHC_METRICS]; /* the profile's metric for each column, or NO_ID */
    int64_t units_per_tick;
    double tick_microseconds, seconds;
    int64_t processors;
    const char *program, *date;
};

/* Fails if a report cannot hold the chosen metric. */
bool ghc_report_start(struct ghc_report *report, const struct export *export);

/* One flag for each function: whether a row has it. To be freed. */
bool *ghc_report_functions(const struct ghc_report *report);

const char *ghc_fact_or(const struct document *document, const char *key, const char *fallback);

/* In each of these `node` may be TREE_ROOT. */
static inline function_id ghc_report_function(const struct ghc_report *report, node_id node)
{
    return node == TREE_ROOT ? report->root_function : report->tree->function[node];
}

static inline int64_t ghc_report_in_column(const struct ghc_report *report, metric_id column,
                                           int64_t value)
{
    return column == GHC_TIME && value ? value / report->units_per_tick : value;
}

static inline int64_t ghc_report_self(const struct ghc_report *report, metric_id column,
                                      node_id node)
{
    const metric_id metric = report->metric_of[column];
    if (metric == NO_ID)
        return 0;
    return ghc_report_in_column(report, column,
                                node == TREE_ROOT ? report->tree->root_cost[metric]
                                                  : tree_self(report->tree, metric, node));
}

static inline int64_t ghc_report_total(const struct ghc_report *report, metric_id column,
                                       node_id node)
{
    const metric_id metric = report->metric_of[column];
    if (metric == NO_ID)
        return 0;
    return ghc_report_in_column(report, column,
                                node == TREE_ROOT ? tree_grand_total(report->tree, metric)
                                                  : tree_total(report->tree, metric, node));
}

bool ghc_writes_metric(const struct profile *profile, metric_id chosen, metric_id metric);
bool ghc_json_write(const struct export *export);
bool ghc_text_write(const struct export *export);

#endif
