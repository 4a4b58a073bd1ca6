#include "formats/ghc/report/run.h"

#include "formats/ghc/cost_centres.h"
#include "formats/ghc/report/notes.h"
#include "units/amount.h"

static const struct metric ghc_metrics[GHC_METRICS] = {
    [GHC_TIME] = {.name = "time", .unit = "ticks", .per_sample = 1},
    [GHC_ALLOC] = {.name = "alloc", .unit = "bytes"},
    [GHC_ENTRIES] = {.name = "entries", .unit = "count", .kind = METRIC_COUNT}};

/* Fine enough for the many rows that print 0.0 to share what their callers inherit. */
enum { PERCENT_DECIMALS = 6 };

void ghc_run_start(struct ghc_run *run, struct builder *builder, struct functions *functions)
{
    *run = (struct ghc_run){.total = {NOT_STATED, NOT_STATED}};
    builder_start(builder, functions, NULL);
    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        builder_add_metric(builder, &ghc_metrics[metric]);
}

int64_t ghc_run_total_for_figures(struct ghc_run *run, metric_id metric, bool has_cost)
{
    if (run->total[metric] != NOT_STATED)
        return run->total[metric];

    run->in_percent[metric] = true;
    return has_cost ? 100 * (int64_t)power_of_ten(PERCENT_DECIMALS) : 0;
}

function_id ghc_lost_function(struct functions *functions)
{
    return functions_add_named(functions, TEXT("(lost rows)"));
}

/* No cost is negative, so the builder's magnitudes are the sums of the rows. */
static void describe_sums(struct buffer *out, const struct ghc_run *run,
                          const struct builder *builder)
{
    for (metric_id metric = 0; metric < GHC_COSTS; metric++) {
        const uint64_t sum = builder_magnitude(builder, metric),
                       stated = (uint64_t)run->total[metric];
        if (run->total[metric] == NOT_STATED || sum == stated)
            continue;

        buffer_add_string(out, out->count ? " and " : "the rows add up to ");
        if (run->estimate)
            buffer_add_string(out, "about ");
        amount_add_grouped(out, MAX(sum, stated) - MIN(sum, stated));
        buffer_printf(out, " %s %s than the header's ", ghc_metrics[metric].unit,
                      sum < stated ? "less" : "more");
        amount_add_grouped(out, stated);
    }
}

void ghc_run_check(const struct ghc_run *run, const struct builder *builder, struct load *load,
                   struct place place, const char *fault)
{
    struct buffer sums = {0};
    describe_sums(&sums, run, builder);
    if (fault || sums.count)
        load_warn_at(load, place, "%s%s%s", fault ? fault : "rows are missing or were changed",
                     sums.count ? "; " : "", buffer_string(&sums));
    vec_free(&sums);
}

/* No elapsed time is among them. The report's seconds are only its ticks over the processors, and
 * -p and -P leave out the ticks of GC and of idleness; -pj names the processors that the program
 * started with, which it may have changed. */
static void state_clock_facts(const struct ghc_run *run, struct document *document)
{
    document_state_number(document, "processors", MAX(run->processors, 1));
    if (run->tick_nanoseconds)
        document_state_number(document, "tick_nanoseconds", run->tick_nanoseconds);
}

static void describe_metrics(const struct ghc_run *run, struct profile *profile)
{
    struct metrics *metrics = &profile->metrics;
    metrics->at[GHC_TIME].nanoseconds = run->tick_nanoseconds;
    metrics->preferred = tree_grand_total(&profile->tree, GHC_TIME) ? GHC_TIME : GHC_ALLOC;

    for (metric_id metric = 0; metric < GHC_COSTS; metric++)
        if (run->in_percent[metric])
            metrics->at[metric] = (struct metric){
                .name = ghc_metrics[metric].name, .unit = "percent", .decimals = PERCENT_DECIMALS};

    if (run->estimate)
        metrics_mark_estimated(metrics, ACCURACY_ESTIMATED, run->estimate);
}

bool ghc_run_finish(const struct ghc_run *run, struct builder *builder, struct load *load)
{
    struct document *document = load->document;
    if (run->notes)
        builder_rescale(builder, GHC_TIME, ghc_notes_scale(run->notes));
    document->profile = builder_finish(builder, load->error);
    if (!document->profile)
        return false;

    describe_metrics(run, document->profile);
    document->covers = run->includes_builtins ? WITH_BUILTINS : WITHOUT_BUILTINS;
    if (run->lacks_entries)
        profile_remove_metric(document->profile, GHC_ENTRIES);
    if (run->notes)
        ghc_notes_apply(run->notes, document);

    if (document->profile->metrics.at[0].nanoseconds)
        state_clock_facts(run, document);
    return true;
}

void ghc_run_discard(struct ghc_run *run, struct builder *builder)
{
    cJSON_Delete(run->notes);
    builder_discard(builder);
}
