/* A run with no screen: a report, an export or both. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/plan.h"

/* `remarks` gets what turns out to need saying beside the report. */
enum exit_status batch_run(const struct settings *settings, struct session *session,
                           const struct plan *plan, struct warnings *remarks, struct error *error);

#endif
