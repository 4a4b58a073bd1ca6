/* A profile from the summary table alone, for a report that has lost its call tree. */
#ifndef FORMATS_GHC_REPORT_TEXT_SUMMARY_H
#define FORMATS_GHC_REPORT_TEXT_SUMMARY_H

#include "formats/ghc/reconcile/figures.h"

/* Whether the last row's bytes are too few for its percentage, as when their digits are cut off. */
bool ghc_summary_ends_short(const struct figures *figures, const struct ghc_run *run);

/* Makes a top row of each cost centre, and one for all that the table leaves out. `has_counts` says
 * whether the rows have ticks and bytes. False if they add up to more than the whole. */
bool ghc_summary_build(const struct figures *figures, bool has_counts, struct ghc_run *run,
                       struct builder *builder, struct functions *functions);

#endif
