/* The rounded percentages of a text report, and the costs that each can stand for. */
#ifndef FORMATS_GHC_RECONCILE_FIGURES_H
#define FORMATS_GHC_RECONCILE_FIGURES_H

#include "base/progress.h"
#include "formats/ghc/report/run.h"

/* A percentage as printed, in tenths. */
typedef uint16_t figure;

/* The summary lists the cost centres with more than 1 / SUMMARY_FRACTION of either cost. */
enum { FULL_FIGURE = 1000, SUMMARY_FRACTION = 100 };

struct printed_row {
    figure self[GHC_COSTS], inherited[GHC_COSTS];
    bool incomplete; /* rows below it may be lost; then the same holds for its parent */
};

struct summary_row {
    function_id function;
    figure self[GHC_COSTS];
    int64_t count[GHC_COSTS]; /* ticks and bytes, in a table that has them */
};

struct figures {
    VEC(struct printed_row) rows; /* by node */
    VEC(struct summary_row) summary;
    bool summary_is_exhaustive; /* without spans, small namesakes add up to an unlisted function */
};

/* Both ends are included. */
struct range {
    int64_t low, high;
};

static inline int64_t range_clamp(struct range range, int64_t value)
{
    if (value < range.low)
        return range.low;
    return MIN(value, range.high);
}

static inline double clamp_guess(struct range range, double guess)
{
    return MIN(MAX(guess, (double)range.low), (double)range.high);
}

/* The time or the allocation of every row, while it is being worked out. Node 0 is the only top
 * row. */
struct cost_column {
    struct figures *figures;
    const struct builder *builder;
    uint32_t function_count;
    const node_id *end; /* of each subtree */
    metric_id metric;
    int64_t total;
    struct range range_of[FULL_FIGURE + 1];
    int64_t *self;      /* by node */
    uint64_t rows_seen; /* by all passes and searches so far */
};

/* To be called before a pass over the rows, which takes a few milliseconds for a million of them.
 * False after a cancel. Nobody knows how many passes there will be. */
static inline bool column_poll(struct cost_column *column)
{
    column->rows_seen += builder_node_count(column->builder);
    return progress_poll(column->rows_seen, 0);
}

/* A cost exactly between two figures may have been printed as either. */
enum ties { TIES_AVOIDED, TIES_ALLOWED };

void column_set_ranges(struct cost_column *column, enum ties ties);

static inline figure column_self_figure(const struct cost_column *column, node_id node)
{
    return column->figures->rows.at[node].self[column->metric];
}

static inline figure column_inherited_figure(const struct cost_column *column, node_id node)
{
    return column->figures->rows.at[node].inherited[column->metric];
}

static inline double column_cost_of(const struct cost_column *column, figure share)
{
    return (double)column->total * (1.0 / FULL_FIGURE) * share;
}

/* What the summary allows as the self cost of each function. To be freed. */
struct range *column_function_ranges(const struct cost_column *column);

void figures_mark_incomplete(struct figures *figures, const struct builder *builder, node_id node);

#endif
