/* The settings, read against the files that were loaded. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/settings.h"

struct plan {
    struct analysis analysis;
    metric_id metric;
    struct warnings warnings; /* about the filters */
};

enum exit_status plan_make(struct plan *plan, const struct settings *settings,
                           struct session *session, struct error *error);
void plan_free(struct plan *plan);

/* Fails, and lists the first `count` metrics. */
bool plan_refuse_metric(const char *name, const struct metrics *metrics, metric_id count,
                        struct error *error);
bool plan_check_censuses(const struct recipe *recipe, const struct heap *heap, struct error *error);

/* Changes `order` as --sort and --reverse ask. */
bool plan_order(const struct settings *settings, const struct profile *shown, struct order *order,
                struct error *error);

#endif
