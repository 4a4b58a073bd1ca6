/* GHC's -fprof-callers puts a cost centre on each call of a function: "f(calling:Data.Map.insert)".
 */
#ifndef QUERY_FILTER_CALL_SITES_H
#define QUERY_FILTER_CALL_SITES_H

#include "model/functions.h"

/* For each function, the callee if it is a call site and otherwise NO_ID; to be freed. A callee
 * with no cost centre of its own is added to the table. */
function_id *call_site_callees(struct functions *functions);

#endif
