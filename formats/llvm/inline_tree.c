#include "formats/llvm/inline_tree.h"

#include "base/progress.h"
#include "model/builder.h"

#include <inttypes.h>

struct enclosing {
    node_id node;
    body_id end;
};

struct inline_tree {
    const struct records *records;
    struct builder builder;
    VEC(struct enclosing) path;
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

static void add_body(struct inline_tree *tree, body_id id, node_id node)
{
    const struct body *body = &tree->records->bodies.all.at[id];
    tree->overflows |= body->total > INT64_MAX;
    builder_add(&tree->builder, node, 0, (int64_t)(self_of(tree, id) & INT64_MAX));
    vec_push(&tree->path, (struct enclosing){node, body->end});
}

static void add_record(struct inline_tree *tree, body_id root, node_id node)
{
    const struct body *all = tree->records->bodies.all.at;
    tree->path.count = 0;
    add_body(tree, root, node);
    for (body_id body = root + 1; body < all[root].end; body++) {
        while (vec_last(&tree->path)->end <= body)
            tree->path.count--;
        add_body(tree, body,
                 builder_child(&tree->builder, vec_last(&tree->path)->node, all[body].function));
    }
}

/* Makes the nodes that a context lacks so far. `nodes` holds each context's node, or NO_ID. */
static node_id node_of(struct inline_tree *tree, node_id *nodes, id_vec *lacking, context_id id)
{
    const struct context *contexts = tree->records->contexts.at;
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
    vec_free(&tree->path);
    free(nodes);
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
        load_note_at(load, WHOLE_FILE,
                     "%zu stated %s less than what was inlined, first in %.*s, so the tree has "
                     "%" PRIu64 " samples more than the file; the hot list keeps the file's totals",
                     tree.understated, tree.understated == 1 ? "total is" : "totals are",
                     TEXT_ARG(function_name(load->functions, tree.first_understated)),
                     tree.shortfall);
    load->document->profile = builder_finish(&tree.builder, load->error);
    return load->document->profile != NULL;
}
