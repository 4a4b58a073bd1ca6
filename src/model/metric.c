#include "model/metric.h"

#include "base/memory.h"

metric_id metrics_find(const struct metrics *metrics, struct text name)
{
    for (metric_id metric = 0; metric < metrics->count; metric++)
        if (text_is(name, metrics->at[metric].name))
            return metric;
    return NO_ID;
}

metric_id metrics_find_count(const struct metrics *metrics)
{
    for (metric_id metric = 0; metric < metrics->count; metric++)
        if (metrics->at[metric].kind == METRIC_COUNT)
            return metric;
    return NO_ID;
}

void metrics_mark_estimated(struct metrics *metrics, enum accuracy accuracy, const char *reason)
{
    for (metric_id metric = 0; metric < metrics->count; metric++)
        if (metrics->at[metric].kind == METRIC_COST)
            metrics->at[metric].accuracy = MAX(metrics->at[metric].accuracy, accuracy);
    if (!metrics->estimate)
        metrics->estimate = reason;
}

void metrics_mark_all_estimated(struct metrics *metrics, const char *reason)
{
    for (metric_id metric = 0; metric < metrics->count; metric++)
        metrics->at[metric].accuracy = ACCURACY_ESTIMATED;
    metrics->estimate = reason;
}

int64_t unit_nanoseconds(struct text unit)
{
    static const char *const units[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};
    int64_t length = 1;
    for (size_t i = 0; i < LENGTH(units); i++, length *= 1000)
        if (text_is(unit, units[i]))
            return length;
    return 0;
}
