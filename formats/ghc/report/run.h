/* What GHC's text and JSON reports have in common: three metrics, and a header about the run. */
#ifndef FORMATS_GHC_REPORT_RUN_H
#define FORMATS_GHC_REPORT_RUN_H

#include "formats/format.h"
#include "model/builder.h"

#include <cJSON.h>

/* The columns of a report's builder. The costs come first. */
enum { GHC_TIME, GHC_ALLOC, GHC_ENTRIES, GHC_METRICS, GHC_COSTS = GHC_ENTRIES };

enum { NOT_STATED = -1 };

struct ghc_run {
    int64_t total[GHC_COSTS]; /* as the header states them, or NOT_STATED */
    int64_t tick_nanoseconds;
    int64_t processors;
    bool includes_builtins;
    bool lacks_entries;
    bool in_percent[GHC_COSTS]; /* there is no total to turn the percentages into ticks or bytes */
    const char *estimate;       /* why the costs are not exact, or NULL */
    cJSON *notes;               /* NULL unless proftui wrote the report; see notes.h */
};

#define SECOND_REPORT "a second report follows and is left out; to add them, give each as a file"

extern const struct format ghc_json_format;

void ghc_run_start(struct ghc_run *run, struct builder *builder, struct functions *functions);

/* What 100% stands for in a table that has only percentages. If the header does not say, the cost
 * is kept in percent; `has_cost` is whether any row prints more than 0.0. */
int64_t ghc_run_total_for_figures(struct ghc_run *run, metric_id metric, bool has_cost);

/* Stands in for the callers of rows that outlived them in a damaged file. */
function_id ghc_lost_function(struct functions *functions);

/* Warns of a fault and of what the rows lack of the header's totals. Without a `fault` it warns
 * only if they differ. */
void ghc_run_check(const struct ghc_run *run, const struct builder *builder, struct load *load,
                   struct place place, const char *fault);

/* Gives the document its profile and the facts of the run. */
bool ghc_run_finish(const struct ghc_run *run, struct builder *builder, struct load *load);
void ghc_run_discard(struct ghc_run *run, struct builder *builder);

#endif
