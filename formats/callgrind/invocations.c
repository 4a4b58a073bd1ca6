#include "formats/callgrind/invocations.h"

#include "base/progress.h"
#include "model/builder.h"

bool invocations_add(struct invocations *invocations, function_id function, const id_vec *callees,
                     const int64_t *costs, metric_id events)
{
    id_vec *orphans = &invocations->orphans;
    if (callees->count > orphans->count)
        return false;
    orphans->count -= callees->count;
    for (size_t i = 0; i < callees->count; i++)
        if (orphans->at[orphans->count + i] != callees->at[i])
            return false;
    vec_push(orphans, function);
    vec_push(&invocations->all, (struct invocation){function, (uint32_t)callees->count});
    for (metric_id event = 0; event < events; event++)
        vec_push(&invocations->costs, costs[event]);
    return true;
}

/* Read backward, each invocation comes before its children. */
struct profile *invocations_tree(const struct invocations *invocations, struct functions *functions,
                                 const struct metrics *metrics, metric_id events,
                                 struct error *error)
{
    struct builder builder;
    builder_start(&builder, functions, metrics);
    id_vec parents = {0}; /* a node for each child that it still waits for */
    const size_t count = invocations->all.count;
    for (size_t i = count; i-- > 0 && progress_step(count - i, count);) {
        const struct invocation *invocation = &invocations->all.at[i];
        const node_id parent = parents.count ? parents.at[--parents.count] : TREE_ROOT;
        const node_id node = builder_child(&builder, parent, invocation->function);
        for (metric_id metric = 0; metric < metrics->count; metric++)
            builder_add(&builder, node, metric,
                        metric < events ? invocations->costs.at[i * events + metric] : 1);
        for (uint32_t child = 0; child < invocation->child_count; child++)
            vec_push(&parents, node);
    }
    vec_free(&parents);
    return builder_finish(&builder, error);
}

void invocations_free(struct invocations *invocations)
{
    vec_free(&invocations->all);
    vec_free(&invocations->costs);
    vec_free(&invocations->orphans);
}
