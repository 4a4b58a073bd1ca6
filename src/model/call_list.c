#include "model/call_list.h"

#include "base/progress.h"

static void end_calls(struct call_list *list, size_t depth)
{
    for (; list->path.count > depth; list->path.count--)
        list->calls.at[*vec_last(&list->path)].end = (uint32_t)list->calls.count;
}

uint32_t call_list_enter(struct call_list *list, size_t depth, function_id function)
{
    assert(depth <= list->path.count);

    /* A stack that is entered again and again takes no more memory. */
    if (depth < list->path.count && list->calls.at[list->path.at[depth]].function == function)
        return list->path.at[depth];

    end_calls(list, depth);
    const uint32_t call = (uint32_t)vec_push(&list->calls, (struct call){.function = function});
    vec_push(&list->path, call);
    return call;
}

void call_list_add_tree(struct call_list *list, const struct tree *tree)
{
    vec_reserve(&list->calls, list->calls.count + (tree->limit - tree->first));
    const uint32_t first = (uint32_t)list->calls.count;
    for (node_id node = tree->first; node < tree->limit; node++)
        list->calls.at[list->calls.count++] = (struct call){
            .function = tree->function[node], .end = first + (tree->end[node] - tree->first)};
}

static inline void note_call(struct call_list *list, node_id parent, uint32_t call)
{
    const function_id function = list->calls.at[call].function;
    const uint32_t latest = list->latest_pending.at[function];

    if (latest < list->pending.count) {
        struct pending_node *node = &list->pending.at[latest];
        if (node->parent == parent && node->function == function) {
            list->calls.at[node->last_call].node = call;
            node->last_call = call;
            return;
        }
    }
    list->latest_pending.at[function] =
        (uint32_t)vec_push(&list->pending, (struct pending_node){parent, function, call, call});
}

static inline void note_calls(struct call_list *list, node_id parent, uint32_t first, uint32_t end)
{
    for (uint32_t call = first; call < end; call = list->calls.at[call].end)
        note_call(list, parent, call);
}

/* Siblings are made in the order in which they were first called. */
static inline void reverse_pending(struct call_list *list, size_t first)
{
    struct pending_node *nodes = list->pending.at;
    for (size_t end = list->pending.count; first + 1 < end; first++, end--) {
        const struct pending_node node = nodes[first];
        nodes[first] = nodes[end - 1];
        nodes[end - 1] = node;
    }
}

/* Gives a new node to its calls, and leaves its children pending. */
static void fill_node(struct call_list *list, node_id node, struct pending_node pending)
{
    const size_t earlier = list->pending.count;
    for (uint32_t call = pending.first_call;;) {
        const uint32_t next = list->calls.at[call].node;
        list->calls.at[call].node = node;
        note_calls(list, node, call + 1, list->calls.at[call].end);

        if (call == pending.last_call)
            break;
        call = next;
    }
    reverse_pending(list, earlier);
}

/* Whether all that a call leads to is within the next call. */
static inline bool has_one_callee(const struct call *calls, uint32_t call)
{
    return calls[call].end > call + 1 && calls[call + 1].end == calls[call].end;
}

static inline node_id make_node(struct builder *builder, node_id parent, function_id function,
                                bool searches)
{
    return searches ? builder_child(builder, parent, function)
                    : builder_append(builder, parent, function);
}

void call_list_merge(struct call_list *list, struct builder *builder, node_id parent, bool searches)
{
    end_calls(list, 0);
    vec_extend(&list->latest_pending, functions_count(builder_functions(builder)));
    note_calls(list, parent, 0, (uint32_t)list->calls.count);
    reverse_pending(list, 0);

    /* A cancel shows in builder_finish(). Every call needs a node until then. */
    for (size_t made = 0; list->pending.count; made++) {
        struct pending_node pending = list->pending.at[--list->pending.count];
        node_id node = make_node(builder, pending.parent, pending.function, searches);

        /* A line of calls that meets no other need not wait. */
        struct call *calls = list->calls.at;
        while (pending.first_call == pending.last_call &&
               has_one_callee(calls, pending.first_call)) {
            calls[pending.first_call].node = node;
            pending.first_call = ++pending.last_call;
            node = make_node(builder, node, calls[pending.first_call].function, searches);
        }
        fill_node(list, node, pending);
        progress_step(made, list->calls.count);
    }
}

void call_list_place_samples(const struct call_list *list, struct builder *builder, size_t first)
{
    struct samples *samples = builder_samples(builder);
    const metric_id metric_count = builder_metrics(builder)->count;

    for (size_t sample = first; sample < samples->count; sample++) {
        const uint32_t call = stack_node(builder_stacks(builder), samples->stack[sample]);
        const node_id node = list->calls.at[call].node;
        samples->stack[sample] = stack_of_node(node);
        for (metric_id metric = 0; metric < metric_count; metric++)
            builder_add(builder, node, metric, column_at(&samples->value[metric], sample));
    }
}

void call_list_free(struct call_list *list)
{
    vec_free(&list->calls);
    vec_free(&list->path);
    vec_free(&list->pending);
    vec_free(&list->latest_pending);
}
