/* Makes the self cost of each function agree with the summary table of a -p report. */
#ifndef FORMATS_GHC_RECONCILE_SUMMARY_H
#define FORMATS_GHC_RECONCILE_SUMMARY_H

#include "formats/ghc/reconcile/figures.h"

/* Every row must be inside its figures already, and stays there. False if a function has more in
 * the summary than its rows can hold, which means that some of them are lost. */
bool reconcile_summary(struct cost_column *column);

#endif
