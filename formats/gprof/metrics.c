#include "formats/gprof/metrics.h"

#include "base/arithmetic.h"

double gprof_start_graph(struct graph_builder *builder, struct functions *functions,
                         struct text unit, double sample)
{
    struct metrics metrics = {
        .at = {[GPROF_TIME] = {.name = "time", .unit = "nanoseconds", .nanoseconds = 1},
               [GPROF_CALLS] = {.name = "calls", .unit = "count", .kind = METRIC_COUNT}},
        .count = 2};
    struct metric *time = &metrics.at[GPROF_TIME];
    if (!text_is(unit, "seconds")) {
        const char *name = functions_keep(functions, unit);
        *time = (struct metric){.name = name, .unit = name, .decimals = 3};
    }
    const double scale = time->nanoseconds ? 1e9 : 1e3;
    round_to_integer(sample * scale, &time->per_sample);
    metrics_mark_estimated(&metrics, ACCURACY_TOTALS_ESTIMATED,
                           "gprof records no stacks: a function's time is shared among its callers "
                           "as if every call cost the same. Self times and calls are as recorded.");
    graph_builder_start(builder, functions, &metrics, GRAPH_APPORTIONED);
    return scale;
}
