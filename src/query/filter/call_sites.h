/* Some profilers put a frame on the call itself, between the caller and the callee. Such a call
 * site has a function_callee(). */
#ifndef QUERY_FILTER_CALL_SITES_H
#define QUERY_FILTER_CALL_SITES_H

#include "model/profile.h"

/* For each function of the table, the callee if it is a call site of this profile and otherwise
 * NO_ID; to be freed. A callee with no frame of its own is added to the table. */
function_id *call_site_callees(const struct profile *profile);

#endif
