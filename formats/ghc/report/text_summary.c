#include "formats/ghc/report/text_summary.h"

struct column_sums {
    int64_t figures; /* in tenths of a percent */
    int64_t counts;
};

static struct column_sums sum_rows(const struct figures *figures, size_t rows, metric_id metric)
{
    struct column_sums sums = {0};
    for (size_t i = 0; i < rows; i++) {
        sums.figures += figures->summary.at[i].self[metric];
        sums.counts = saturating_add(sums.counts, figures->summary.at[i].count[metric]);
    }
    return sums;
}

/* The header's total, or else the one that the counts and their percentages imply. */
static int64_t total_of_counts(const struct ghc_run *run, metric_id metric, struct column_sums sums)
{
    if (run->total[metric] != NOT_STATED)
        return run->total[metric];

    int64_t total = sums.counts;
    if (sums.figures > 0 && sums.figures < FULL_FIGURE)
        round_to_integer((double)sums.counts * FULL_FIGURE / (double)sums.figures, &total);
    return total;
}

bool ghc_summary_ends_short(const struct figures *figures, const struct ghc_run *run)
{
    const struct summary_row *last = vec_last(&figures->summary);
    const struct column_sums others = sum_rows(figures, figures->summary.count - 1, GHC_ALLOC);
    const double total = (double)total_of_counts(run, GHC_ALLOC, others);

    /* A lost digit leaves a tenth, while rounding leaves at least half. */
    return (double)last->count[GHC_ALLOC] < total * last->self[GHC_ALLOC] / FULL_FIGURE / 4;
}

/* The cost that a percentage stands for. Rounding can take a column past 100%; then all shrink. */
static int64_t cost_of_figure(figure share, int64_t total, struct column_sums sums)
{
    int64_t cost = total;
    round_to_integer((double)total * share / (double)MAX(sums.figures, FULL_FIGURE), &cost);
    return cost;
}

/* Row i of the table is node i, and the node after them stands for the unlisted cost centres. */
static void add_costs(const struct figures *figures, bool has_counts, metric_id metric,
                      struct ghc_run *run, struct builder *builder)
{
    const node_id rows = (node_id)figures->summary.count;
    const struct column_sums sums = sum_rows(figures, rows, metric);
    int64_t total;
    if (has_counts)
        total = total_of_counts(run, metric, sums);
    else
        total = ghc_run_total_for_figures(run, metric, sums.figures > 0);

    int64_t left = total;
    for (node_id node = 0; node < rows; node++) {
        const struct summary_row *row = &figures->summary.at[node];
        int64_t cost = row->count[metric];
        if (!has_counts)
            cost = MIN(cost_of_figure(row->self[metric], total, sums), left);

        builder_add(builder, node, metric, cost);
        left -= MIN(cost, left);
    }
    builder_add(builder, rows, metric, left);
}

static bool exceeds_whole(const struct figures *figures, metric_id metric)
{
    const size_t rows = figures->summary.count;
    const int64_t rounding = (int64_t)(rows + 1) / 2;
    return sum_rows(figures, rows, metric).figures > FULL_FIGURE + rounding;
}

bool ghc_summary_build(const struct figures *figures, bool has_counts, struct ghc_run *run,
                       struct builder *builder, struct functions *functions)
{
    if (exceeds_whole(figures, GHC_TIME) || exceeds_whole(figures, GHC_ALLOC))
        return false;

    for (size_t i = 0; i < figures->summary.count; i++)
        builder_append(builder, TREE_ROOT, figures->summary.at[i].function);
    builder_append(builder, TREE_ROOT, functions_add_named(functions, TEXT("(not listed)")));

    for (metric_id metric = 0; metric < GHC_COSTS; metric++)
        add_costs(figures, has_counts, metric, run, builder);

    run->lacks_entries = true;
    run->estimate = "This is only a report's summary table. It gives the self cost of the largest "
                    "cost centres, but not who called them, so a total here is no more than the "
                    "self cost.";
    return true;
}
