/* pprof -callgrind never writes cob=, so its calls do not say which object the callee is in. They
 * wait here until the callees' own blocks have been read. */
#ifndef FORMATS_CALLGRIND_DEFERRED_H
#define FORMATS_CALLGRIND_DEFERRED_H

#include "formats/callgrind/names.h"
#include "formats/callgrind/sums.h"

struct deferred_call {
    struct level caller;
    struct frame position;
    struct naming callee; /* its object is the caller's */
    uint64_t target;      /* the address that was called */
    int64_t cost;         /* pprof writes one event */
};

/* Zeroed, it is empty. */
struct deferred_calls {
    VEC(struct deferred_call) all;
    struct map object_of_function; /* by file and name */
    struct map object_of_address;
};

/* Notes that the function has a cost line at this address. */
void deferred_note_function(struct deferred_calls *calls, struct naming function, uint64_t address);

/* The callee under the names that its own block has. */
struct naming deferred_callee(const struct deferred_calls *calls, const struct deferred_call *call,
                              const struct name_table *function_names);
void deferred_free(struct deferred_calls *calls);

#endif
