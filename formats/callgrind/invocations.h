/* Xdebug writes one block for each call, as the call returns. So its files hold an exact tree:
 * the calls that a block lists are the latest blocks that have no caller yet. */
#ifndef FORMATS_CALLGRIND_INVOCATIONS_H
#define FORMATS_CALLGRIND_INVOCATIONS_H

#include "model/graph_builder.h"

struct invocation {
    function_id function;
    uint32_t child_count;
};

/* Zeroed, it is empty. */
struct invocations {
    VEC(struct invocation) all;
    cost_vec costs; /* the self costs, one per event for each invocation */
    id_vec orphans; /* the functions of the invocations that have no caller yet */
};

/* False if the callees are not the latest orphans: the file is then no such list. */
bool invocations_add(struct invocations *invocations, function_id function, const id_vec *callees,
                     const int64_t *costs, metric_id events);

/* `metrics` are the events, and perhaps after them the number of calls. */
struct profile *invocations_tree(const struct invocations *invocations, struct functions *functions,
                                 const struct metrics *metrics, metric_id events,
                                 struct error *error);
void invocations_free(struct invocations *invocations);

#endif
