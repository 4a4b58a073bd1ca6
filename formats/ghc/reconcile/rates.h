/* Rows that print 0.0 are guessed to cost their weight times a rate. Functions share one rate, as
 * far as the summary lets them. */
#ifndef FORMATS_GHC_RECONCILE_RATES_H
#define FORMATS_GHC_RECONCILE_RATES_H

#include "formats/ghc/reconcile/figures.h"

/* A row with no entries can still have cost. */
static inline double weight_of(const struct cost_column *column, node_id node)
{
    return (double)builder_self(column->builder, node, GHC_ENTRIES) + 1;
}

/* `rate` has one item for each function. */
void rates_set(double *rate, const struct cost_column *column);

/* Corrects the rates of functions whose costs, as last shared out, miss the summary. Returns by how
 * much they missed it. */
double rates_correct(double *rate, const struct cost_column *column);

#endif
