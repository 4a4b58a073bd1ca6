#include "formats/ghc/report/writer.h"

/* NO_ID for a metric that no column would describe truthfully. */
static metric_id column_for(const struct profile *profile, metric_id id)
{
    const struct metric *metric = &profile->metrics.at[id];
    if (profile->negative >> id & 1)
        return NO_ID;
    if (metric->kind == METRIC_COUNT)
        return GHC_ENTRIES;
    if (metric->nanoseconds || strcmp(metric->unit, "ticks") == 0)
        return GHC_TIME;
    const bool is_allocation = text_starts(text_of(metric->name), "alloc") &&
                               strcmp(metric->unit, "bytes") == 0 && !metric->decimals;
    return is_allocation ? GHC_ALLOC : NO_ID;
}

/* Of several metrics that fit one column, it goes to the chosen one, or else to the first. */
bool ghc_writes_metric(const struct profile *profile, metric_id chosen, metric_id metric)
{
    const metric_id column = column_for(profile, metric);
    if (column == NO_ID)
        return false;
    if (column_for(profile, chosen) == column)
        return metric == chosen;

    for (metric_id earlier = 0; earlier < metric; earlier++)
        if (column_for(profile, earlier) == column)
            return false;
    return true;
}

static bool choose_sources(struct ghc_report *report)
{
    const struct export *export = report->export;
    const struct profile *profile = export->profile;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        if (ghc_writes_metric(profile, export->metric, metric))
            report->metric_of[column_for(profile, metric)] = metric;

    return column_for(profile, export->metric) != NO_ID ||
           fail(export->error,
                "a GHC report holds only time, allocation and entries, none of them negative, and "
                "so not '%s'; use --to pprof",
                profile->metrics.at[export->metric].name);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Time in another unit is cut into the longest ticks that count every row exactly. */
static int64_t longest_tick(const struct tree *tree, metric_id time)
{
    int64_t length = common_divisor(tree->root_cost[time], 1000000000);
    for (node_id node = tree->first; node < tree->limit && length > 1; node++)
        length = common_divisor(tree_self(tree, time, node), length);
    return length;
}

static void measure_ticks(struct ghc_report *report)
{
    const metric_id source = report->metric_of[GHC_TIME];
    if (source == NO_ID)
        return;
    const struct metric *time = &report->export->profile->metrics.at[source];
    if (strcmp(time->unit, "ticks") != 0)
        report->units_per_tick = longest_tick(report->tree, source);
    report->tick_microseconds = (double)report->units_per_tick * (double)time->nanoseconds /
                                (double)power_of_ten(time->decimals) / 1e3;
    report->seconds = (double)ghc_report_total(report, GHC_TIME, TREE_ROOT) *
                      report->tick_microseconds / 1e6 / (double)report->processors;
}

static bool has_one_root(const struct ghc_report *report)
{
    const struct tree *tree = report->tree;
    for (metric_id column = 0; column < GHC_METRICS; column++)
        if (ghc_report_self(report, column, TREE_ROOT))
            return false;
    return tree->first < tree->limit && tree->end[tree->first] == tree->limit;
}

const char *ghc_fact_or(const struct document *document, const char *key, const char *fallback)
{
    const struct fact *fact = document_fact(document, key);
    return fact && fact->text ? fact->text : fallback;
}

bool ghc_report_start(struct ghc_report *report, const struct export *export)
{
    /* Other tools parse the date, so only one that GHC spelled will do. */
    static const char no_date[] = "Thu Jan  1 00:00 1970";
    const struct document *document = export->document;
    const struct fact *processors = document_fact(document, "processors");
    *report = (struct ghc_report){.export = export,
                                  .tree = &export->profile->tree,
                                  .root = export->profile->tree.first,
                                  .metric_of = {NO_ID, NO_ID, NO_ID},
                                  .units_per_tick = 1,
                                  .tick_microseconds = 1000,
                                  .processors = processors ? MAX(processors->number, 1) : 1,
                                  .program = ghc_fact_or(document, "program", export->title),
                                  .date = document->covers ? ghc_fact_or(document, "date", no_date)
                                                           : no_date};
    if (!choose_sources(report))
        return false;
    measure_ticks(report);
    if (!has_one_root(report)) {
        report->root = TREE_ROOT;
        report->root_function = functions_add_cost_centre(export->profile->functions, TEXT("ALL"),
                                                          TEXT("MAIN"), TEXT("<built-in>"));
    }
    return true;
}

bool *ghc_report_functions(const struct ghc_report *report)
{
    bool *used = profile_functions_used(report->export->profile);
    used[ghc_report_function(report, report->root)] = true;
    return used;
}
