/* The stages of an analysis that choose samples. */
#ifndef SESSION_SELECTION_STAGES_H
#define SESSION_SELECTION_STAGES_H

#include "session/analysis.h"

/* Given only the first stage, adds one for each filter that chooses samples, and fills in the
 * analysis's selections and period. */
bool selection_stages_add(struct analysis *analysis, const struct session *session,
                          struct error *error);

#endif
