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

/* Changes `order` as --sort and --reverse ask. */
bool plan_order(const struct settings *settings, const struct profile *shown, struct order *order,
                struct error *error);

#endif
