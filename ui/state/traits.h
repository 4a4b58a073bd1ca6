/* What the profile on show has, which decides the keys and the words that the help explains. */
#ifndef UI_STATE_TRAITS_H
#define UI_STATE_TRAITS_H

#include "ui/state/state.h"

trait has_costs, has_stacks, has_graph, has_estimates, is_compared, has_warnings;
trait has_time, has_bytes, has_counts, has_metrics, has_ticks;
trait has_censuses, has_steps, has_own_view, has_further_views, has_samples;
trait has_times, has_spans, has_timeline, has_parts_to_compare;
trait has_cost_centres, has_call_sites, has_runtime_rows, has_inlined_functions;

#endif
