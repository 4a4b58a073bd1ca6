#include "formats/llvm/inline_tree.h"

#include "base/progress.h"
#include "model/call_list.h"

#include <inttypes.h>

struct inline_tree {
    const struct records *records;
    struct builder builder;
    struct call_list calls; /* those inlined into the record that is being added */
    bool overflows;

    /* The bodies that state a smaller total than what was inlined into them. */
    size_t understated;
    uint64_t shortfall;
    function_id first_understated;
};

/* LLVM stores no self cost. It is what the total leaves after the inlined calls, if anything. */
static uint64_t self_of(struct inline_tree *tree, body_id body)
{
    const struct body *all = tree->records->bodies.all.at;
    uint64_t inlined = 0;
    for (body_id call = body + 1; call < all[body].end; call = all[call].end)
        inlined = counts_add(inlined, all[call].total);
    if (inlined <= all[body].total)
        return all[body].total - inlined;

    if (tree->understated++ == 0)
        tree->first_understated = all[body].function;
    tree->shortfall += inlined - all[body].total;
    return 0;
}

static void add_body(struct inline_tree *tree, body_id body, node_id node)
{
    tree->overflows |= tree->records->bodies.all.at[body].total > INT64_MAX;
    builder_add(&tree->builder, node, 0, (int64_t)(self_of(tree, body) & INT64_MAX));
}

/* Only with contexts can a node be there already, as the caller in another record. */
static bool may_meet_nodes(const struct inline_tree *tree)
{
    return tree->records->has_contexts;
}

static void add_record(struct inline_tree *tree, body_id root, node_id node)
{
    const struct body *all = tree->records->bodies.all.at;
    const body_id first = root + 1;
    struct call_list *list = &tree->calls;

    list->calls.count = 0;
    for (body_id body = first; body < all[root].end; body++)
        vec_push(&list->calls,
                 (struct call){.function = all[body].function, .end = all[body].end - first});
    call_list_merge(list, &tree->builder, node, may_meet_nodes(tree));

    add_body(tree, root, node);
    for (body_id body = first; body < all[root].end; body++)
        add_body(tree, body, list->calls.at[body - first].node);
}

/* Makes the nodes that a context lacks so far. `nodes` holds each context's node, or NO_ID. */
static node_id node_of(struct inline_tree *tree, node_id *nodes, id_vec *lacking, context_id id)
{
    const struct context *contexts = tree->records->contexts.at;
    if (!may_meet_nodes(tree))
        return builder_append(&tree->builder, TREE_ROOT, contexts[id].function);

    for (; id != NO_ID && nodes[id] == NO_ID; id = contexts[id].caller)
        vec_push(lacking, id);
    node_id node = id == NO_ID ? TREE_ROOT : nodes[id];
    for (; lacking->count; lacking->count--) {
        id = *vec_last(lacking);
        node = nodes[id] = builder_child(&tree->builder, node, contexts[id].function);
    }
    return node;
}

static void add_records(struct inline_tree *tree)
{
    const struct records *records = tree->records;
    node_id *nodes = ids_unset(records->contexts.count);
    id_vec lacking = {0};

    for (size_t i = 0; i < records->all.count && progress_step(i, records->all.count); i++)
        add_record(tree, records->all.at[i].body,
                   node_of(tree, nodes, &lacking, records->all.at[i].context));

    vec_free(&lacking);
    call_list_free(&tree->calls);
    free(nodes);
}

static void note_understated(const struct inline_tree *tree, struct load *load)
{
    load_note_at(load, WHOLE_FILE,
                 "%zu stated %s less than what was inlined, first in %.*s, so the tree has "
                 "%" PRIu64 " samples more than the file; the hot list keeps the file's totals",
                 tree->understated, tree->understated == 1 ? "total is" : "totals are",
                 TEXT_ARG(function_name(load->functions, tree->first_understated)),
                 tree->shortfall);
}

bool inline_tree_build(struct load *load)
{
    struct inline_tree tree = {.records = load->document->records};
    builder_start(&tree.builder, load->functions, NULL);
    builder_add_metric(&tree.builder, &records_metric);
    builder_expect(&tree.builder, tree.records->bodies.all.count);
    add_records(&tree);

    if (tree.overflows) {
        builder_discard(&tree.builder);
        return load_fail_at(load, WHOLE_FILE, "a function's total overflows 64 bits");
    }
    if (tree.understated)
        note_understated(&tree, load);

    load->document->profile = builder_finish(&tree.builder, load->error);
    return load->document->profile != NULL;
}
