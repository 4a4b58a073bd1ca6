#include "formats/ghc/report/run.h"

#include "formats/ghc/cost_centres.h"
#include "formats/ghc/report/notes.h"
#include "units/amount.h"

void ghc_run_start(struct ghc_run *run, struct builder *builder, struct functions *functions)
{
    static const struct metric metrics[GHC_METRICS] = {
        [GHC_TIME] = {.name = "time", .unit = "ticks", .per_sample = 1},
        [GHC_ALLOC] = {.name = "alloc", .unit = "bytes"},
        [GHC_ENTRIES] = {.name = "entries", .unit = "count", .kind = METRIC_COUNT}};
    *run = (struct ghc_run){.total = {NOT_STATED, NOT_STATED}};
    builder_start(builder, functions, NULL);
    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        builder_add_metric(builder, &metrics[metric]);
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
        const uint64_t sum = builder->magnitude[metric], stated = (uint64_t)run->total[metric];
        if (run->total[metric] == NOT_STATED || sum == stated)
            continue;
        buffer_add_string(out, out->count ? " and " : "the rows add up to ");
        if (builder->metrics.at[metric].accuracy != ACCURACY_EXACT)
            buffer_add_string(out, "about ");
        amount_add_grouped(out, sum < stated ? stated - sum : sum - stated);
        buffer_printf(out, " %s %s than the header's ", builder->metrics.at[metric].unit,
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

/* The report's own figure of seconds overflows from five processors up. */
static void state_times(const struct ghc_run *run, int64_t ticks, struct document *document)
{
    const int64_t processors = MAX(run->processors, 1);
    int64_t busy;
    if (run->tick_nanoseconds && !__builtin_mul_overflow(ticks, run->tick_nanoseconds, &busy))
        document_state_number(document, "elapsed_nanoseconds", busy / processors);
    document_state_number(document, "processors", processors);
    if (run->tick_nanoseconds)
        document_state_number(document, "tick_nanoseconds", run->tick_nanoseconds);
}

bool ghc_run_finish(const struct ghc_run *run, struct builder *builder, struct load *load)
{
    struct document *document = load->document;
    const int64_t ticks = (int64_t)MIN(builder->magnitude[GHC_TIME], INT64_MAX);
    builder->metrics.at[GHC_TIME].nanoseconds = run->tick_nanoseconds;
    builder->metrics.preferred = ticks ? GHC_TIME : GHC_ALLOC;
    builder_rescale(builder, GHC_TIME, ghc_notes_scale(run->notes));
    document->profile = builder_finish(builder, load->error);
    if (!document->profile)
        return false;
    document->covers = run->includes_builtins ? WITH_BUILTINS : WITHOUT_BUILTINS;
    if (run->notes)
        ghc_notes_apply(run->notes, document);
    if (document->profile->metrics.at[0].nanoseconds)
        state_times(run, run->total[GHC_TIME] == NOT_STATED ? ticks : run->total[GHC_TIME],
                    document);
    return true;
}

void ghc_run_discard(struct ghc_run *run, struct builder *builder)
{
    cJSON_Delete(run->notes);
    builder_discard(builder);
}
