/* Xdebug writes one block for each call, as the call returns. So its files hold an exact tree:
 * the calls that a block lists are the latest blocks that have no caller yet.
 *
 *     block    lists      without a caller afterwards
 *     lex                 lex
 *     parse    lex        parse
 *     draw                parse draw
 *     {main}   parse draw {main}
 */
#ifndef FORMATS_CALLGRIND_INVOCATIONS_H
#define FORMATS_CALLGRIND_INVOCATIONS_H

#include "model/graph_builder.h"

/* One of the calls that a block lists. */
struct listed_call {
    function_id callee;
    int64_t memory; /* the inclusive cost in the memory event */
};

typedef VEC(struct listed_call) listed_calls;

struct invocation {
    function_id function;
    uint32_t child_count;
    /* Its self cost and its calls in the memory event, less the inclusive cost that its caller
     * states. Xdebug 3 writes 0 for a negative cost, so memory that was freed shows only here. */
    int64_t freed;
};

/* An invocation whose caller has not been read yet. */
struct pending_invocation {
    size_t index;
    int64_t memory; /* its self cost and its calls */
};

/* Zeroed but for the first two fields, it is empty. */
struct invocations {
    metric_id events;
    metric_id memory_event; /* NO_ID if there is none */
    VEC(struct invocation) all;
    cost_vec costs; /* the self costs, one per event for each invocation */
    VEC(struct pending_invocation) pending;
};

/* False if the calls are not the latest pending invocations: the file is then no such list. */
bool invocations_add(struct invocations *invocations, function_id function,
                     const listed_calls *calls, const int64_t *self);

/* `metrics` are the events, and perhaps after them the number of calls. */
struct profile *invocations_tree(const struct invocations *invocations, struct functions *functions,
                                 const struct metrics *metrics, struct error *error);
void invocations_free(struct invocations *invocations);

#endif
