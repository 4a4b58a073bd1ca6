/* A -p report has only rounded percentages, and they cannot be added: a million rows of 0.0 can
 * hold all of the cost. This finds whole costs that print as the report does and that add up. */
#ifndef FORMATS_GHC_RECONCILE_RECONCILE_H
#define FORMATS_GHC_RECONCILE_RECONCILE_H

#include "formats/ghc/reconcile/figures.h"

/* Gives the builder's nodes their time and allocation. The cost of lost rows goes to no other row.
 * False if the figures contradict one another or the totals. A cancel leaves the costs
 * unfinished, and builder_finish() then fails. */
bool reconcile(struct figures *figures, const int64_t total[GHC_COSTS], struct builder *builder);

#endif
