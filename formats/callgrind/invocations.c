#include "formats/callgrind/invocations.h"

#include "base/progress.h"
#include "model/builder.h"

/* Gives the latest pending invocations their caller, if they are the ones that it lists. */
static bool claim_callees(struct invocations *invocations, const listed_calls *calls)
{
    if (calls->count > invocations->pending.count)
        return false;
    invocations->pending.count -= calls->count;

    for (size_t i = 0; i < calls->count; i++) {
        const struct pending_invocation *pending =
            &invocations->pending.at[invocations->pending.count + i];
        struct invocation *callee = &invocations->all.at[pending->index];
        if (callee->function != calls->at[i].callee)
            return false;

        if (pending->memory > calls->at[i].memory)
            callee->freed = saturating_add(pending->memory, -calls->at[i].memory);
    }
    return true;
}

bool invocations_add(struct invocations *invocations, function_id function,
                     const listed_calls *calls, const int64_t *self)
{
    if (!claim_callees(invocations, calls))
        return false;

    struct pending_invocation pending = {.index = invocations->all.count};
    if (invocations->memory_event != NO_ID)
        pending.memory = self[invocations->memory_event];
    for (size_t i = 0; i < calls->count; i++)
        pending.memory = saturating_add(pending.memory, calls->at[i].memory);
    vec_push(&invocations->pending, pending);

    vec_push(&invocations->all,
             (struct invocation){.function = function, .child_count = (uint32_t)calls->count});
    for (metric_id event = 0; event < invocations->events; event++)
        vec_push(&invocations->costs, self[event]);
    return true;
}

/* The file does not say whether a function freed the memory itself or in one of its calls. In a
 * row of its own, it leaves every self cost and every total as the file states them. */
static void add_freed(struct builder *builder, struct functions *functions, node_id parent,
                      metric_id memory_event, int64_t freed)
{
    const function_id function = functions_add_named(functions, TEXT("(freed)"));
    builder_add(builder, builder_child(builder, parent, function), memory_event, -freed);
}

/* Read backward, each invocation comes before its children. */
struct profile *invocations_tree(const struct invocations *invocations, struct functions *functions,
                                 const struct metrics *metrics, struct error *error)
{
    const metric_id events = invocations->events;
    const size_t count = invocations->all.count;
    struct builder builder;
    builder_start(&builder, functions, metrics);
    id_vec parents = {0}; /* a node for each child that it still waits for */

    for (size_t done = 0; done < count && progress_step(done, count); done++) {
        const size_t index = count - 1 - done;
        const struct invocation *invocation = &invocations->all.at[index];
        node_id parent = TREE_ROOT;
        if (parents.count)
            parent = parents.at[--parents.count];
        const node_id node = builder_child(&builder, parent, invocation->function);

        for (metric_id event = 0; event < events; event++)
            builder_add(&builder, node, event, invocations->costs.at[index * events + event]);
        if (metrics->count > events)
            builder_add(&builder, node, events, 1);
        if (invocation->freed)
            add_freed(&builder, functions, node, invocations->memory_event, invocation->freed);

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
    vec_free(&invocations->pending);
}
