#include "formats/llvm/inline_tree.h"

#include "base/progress.h"
#include "model/builder.h"

#include <inttypes.h>

/* The calls of one function that were inlined into one node, at any sites, make one child of it. */
struct child {
    node_id parent;
    function_id function;
    body_id first_call, last_call; /* `next_call` leads from the first to the last */
};

struct inline_tree {
    const struct records *records;
    struct builder builder;
    VEC(struct child) pending; /* a stack, with the next one on top */
    uint32_t *latest_child;    /* by function: where in `pending` it was last put */
    body_id root;              /* of the record that is being added */
    id_vec next_call;          /* by body, counted from `root` */
    bool overflows;

    /* The bodies that state a smaller total than what was inlined into them. */
    size_t understated;
    uint64_t shortfall;
    body_id first_understated;
};

static node_id add_node(struct inline_tree *tree, node_id parent, function_id function)
{
    /* Only with contexts can a node be there already, as the caller in another record. */
    if (tree->records->has_contexts)
        return builder_child(&tree->builder, parent, function);
    return builder_append(&tree->builder, parent, function);
}

static void note_call(struct inline_tree *tree, node_id parent, body_id call, function_id function)
{
    const uint32_t latest = tree->latest_child[function];
    struct child *child = latest < tree->pending.count ? &tree->pending.at[latest] : NULL;
    if (child && child->parent == parent && child->function == function) {
        tree->next_call.at[child->last_call - tree->root] = call;
        child->last_call = call;
        return;
    }

    tree->latest_child[function] =
        (uint32_t)vec_push(&tree->pending, (struct child){parent, function, call, call});
}

/* LLVM stores no self cost. It is what the total leaves after the inlined calls, if anything. */
static void add_body(struct inline_tree *tree, body_id body, node_id node)
{
    const struct body *all = tree->records->bodies.all.at;
    uint64_t inlined = 0;
    for (body_id call = body + 1; call < all[body].end; call = all[call].end) {
        inlined = counts_add(inlined, all[call].total);
        note_call(tree, node, call, all[call].function);
    }

    const uint64_t total = all[body].total;
    tree->overflows |= total > INT64_MAX;
    if (inlined <= total) {
        builder_add(&tree->builder, node, 0, (int64_t)((total - inlined) & INT64_MAX));
        return;
    }

    tree->understated++;
    tree->shortfall += inlined - total;
    tree->first_understated = MIN(tree->first_understated, body);
}

/* Adds the bodies from `first` to `last` to a node, and leaves its children pending. */
static void fill_node(struct inline_tree *tree, node_id node, body_id first, body_id last)
{
    const size_t earlier = tree->pending.count;
    for (body_id body = first; body != last; body = tree->next_call.at[body - tree->root])
        add_body(tree, body, node);
    add_body(tree, last, node);

    struct child *children = tree->pending.at;
    for (size_t low = earlier, high = tree->pending.count; low + 1 < high; low++, high--) {
        const struct child child = children[low];
        children[low] = children[high - 1];
        children[high - 1] = child;
    }
}

/* A node gets all its calls at once, so that the nodes come in preorder. Sorting them afterwards
 * and searching among siblings took 30 ms for 700,000 calls. */
static void add_record(struct inline_tree *tree, body_id root, node_id node)
{
    tree->root = root;
    vec_extend(&tree->next_call, tree->records->bodies.all.at[root].end - root);
    fill_node(tree, node, root, root);

    while (tree->pending.count) {
        const struct child child = tree->pending.at[--tree->pending.count];
        fill_node(tree, add_node(tree, child.parent, child.function), child.first_call,
                  child.last_call);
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
        node = nodes[id] = add_node(tree, node, contexts[id].function);
    }
    return node;
}

static void add_records(struct inline_tree *tree)
{
    const struct records *records = tree->records;
    node_id *nodes = ids_unset(records->contexts.count);
    id_vec lacking = {0};
    tree->latest_child = ids_unset(functions_count(builder_functions(&tree->builder)));

    for (size_t i = 0; i < records->all.count && progress_step(i, records->all.count); i++)
        add_record(tree, records->all.at[i].body,
                   node_of(tree, nodes, &lacking, records->all.at[i].context));

    vec_free(&lacking);
    vec_free(&tree->pending);
    vec_free(&tree->next_call);
    free(tree->latest_child);
    free(nodes);
}

static void note_understated(const struct inline_tree *tree, struct load *load)
{
    const function_id first = tree->records->bodies.all.at[tree->first_understated].function;
    load_note_at(load, WHOLE_FILE,
                 "%zu stated %s less than what was inlined, first in %.*s, so the tree has "
                 "%" PRIu64 " samples more than the file; the hot list keeps the file's totals",
                 tree->understated, tree->understated == 1 ? "total is" : "totals are",
                 TEXT_ARG(function_name(load->functions, first)), tree->shortfall);
}

bool inline_tree_build(struct load *load)
{
    struct inline_tree tree = {.records = load->document->records, .first_understated = NO_ID};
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
