/* The stages of an analysis that filter a profile.
 *
 * A pass makes one new profile. Neighbouring filters that hide or drop share a pass, however they
 * were entered, so a recipe always gives the same tree. Only the ends of passes have profiles, and
 * some of those are kept as checkpoints for an undo to start from:
 *
 *     filters            --hide  --hide  --drop  --focus  --hide  --hide
 *     stages     loaded  -       -       kept    kept     -       shown */
#ifndef SESSION_FILTER_STAGES_H
#define SESSION_FILTER_STAGES_H

#include "session/analysis.h"

/* Given the stages up to the selection, and any later ones that an earlier analysis had in common
 * with this one, adds the others. */
void filter_stages_add(struct analysis *analysis, struct error *error);

/* Lets go of checkpoints until they fit in `budget` bytes. The latest stays in any case. */
void filter_stages_thin(struct analysis *analysis, size_t budget);

/* A copy to be let go, whose functions are paired if the analysis compares two runs. */
struct stage stage_paired(const struct analysis *analysis, const struct stage *stage,
                          struct error *error);

#endif
