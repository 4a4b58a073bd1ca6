#include "ui/panes/glossary.h"

#include "ui/state/traits.h"

static bool has_ghc_counts(const struct ui_state *ui)
{
    return has_cost_centres(ui) && has_counts(ui);
}

static bool has_ghc_runtime_rows(const struct ui_state *ui)
{
    return has_cost_centres(ui) && has_runtime_rows(ui);
}

// clang-format off
const struct term glossary[] = {
    {"Self", has_costs, "What a function spent in its own code."},
    {"Total", has_costs,
     "Its self cost and that of all it called. A stack counts once, however often the function recurs in it."},
    {"Chain", has_costs,
     "Frames that only pass their cost on share a row, as in a > 12 more > b. It has the total of the first, "
     "and the self cost of them all."},
    {"Threshold", has_costs, "Rows under it fold into one summed row; l lists them, and a search reaches them."},
    {"~", has_estimates, "An estimate, and not a measured figure. The details (i) say why."},
    {"?", is_compared, "In a comparison, a change that sampling noise alone could well explain."},
    {"Cost centre", has_cost_centres,
     "What GHC charges costs to: a function or expression marked by -fprof-auto, -fprof-late or an SCC pragma. "
     "Code with none of its own is charged to its caller."},
    {"Worker, part", has_cost_centres,
     "What GHC's optimiser made of a function: a version with unboxed arguments, one specialised to a type, "
     "or a piece that it moved out. O merges them into their origin, and T shows GHC's spelling."},
    {"CAF", has_cost_centres,
     "A constant applicative form: a top-level value that is worked out once, when first needed. GHC charges "
     "that work to its module's CAF, and not to whoever needed it."},
    {"Entries", has_ghc_counts,
     "How often a cost centre was entered. It can be 0 on a row with cost: the function was entered once, "
     "under a CAF, and the closure that it returned did its work here. Counts never add up the tree."},
    {"GC, IDLE", has_ghc_runtime_rows,
     "With SYSTEM and OVERHEAD_of, the runtime's own cost centres. -pa, -pj and eventlogs have them; "
     "-p and -P leave them out of the total, and so does B."},
    {"calling:f", has_call_sites,
     "A cost centre that -fprof-callers put on one call of f. p groups them by callee."},
    {"Tick", has_ticks,
     "One sample of the clock. With several processors each has its own, so time can exceed the elapsed time."},
    {"Allocation", has_bytes,
     "Bytes allocated over the run, however briefly they lived. What stayed alive is in a heap profile."},
    {"Census", has_censuses,
     "One count of the live heap. To find a leak, go to an early one, press b, and move on with ]."},
    {"Cycle", has_graph,
     "Functions in a call graph that call each other in a circle. The details give the cycle's own total."},
    {"1+464", has_graph, "Calls from elsewhere, plus recursive ones."},
    {NULL, NULL, NULL},
};
// clang-format on
