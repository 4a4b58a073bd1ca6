#include "query/samples/row_nodes.h"

#include <assert.h>

static bool *no_nodes(const struct tree *tree)
{
    return memory_zeroed((size_t)tree->limit + 1, sizeof(bool));
}

/* Returns the node after the subtree. */
static node_id flag_subtree(const struct tree *tree, node_id node, bool *flags)
{
    memset(flags + node + 1, true, tree->end[node] - node);
    return tree->end[node];
}

static void flag_tree_row(const struct tree *tree, const id_vec *path, bool *flags)
{
    id_vec above = {0};
    for (node_id node = tree->first; node < tree->limit;) {
        const size_t depth = tree_advance_path(tree, &above, node);
        if (tree->function[node] != path->at[depth])
            node = tree->end[node];
        else if (depth + 1 == path->count)
            node = flag_subtree(tree, node, flags);
        else
            node++;
    }
    vec_free(&above);
}

/* An inverted row holds the stacks that end in its chain of calls. To climb from each node would be
 * quadratic in deep recursion, so they are found by Knuth, Morris and Pratt's search. */
struct chain {
    const id_vec *path; /* innermost first */
    uint32_t *fallback; /* by calls matched: how many still match if the next does not, or NO_ID */
};

static function_id call_at(const struct chain *chain, uint32_t from_outermost)
{
    return chain->path->at[chain->path->count - 1 - from_outermost];
}

static bool continues_match(const struct chain *chain, uint32_t matched, function_id function)
{
    return matched < chain->path->count && call_at(chain, matched) == function;
}

/* How many of the chain's calls match after one more frame. */
static uint32_t extend_match(const struct chain *chain, uint32_t matched, function_id function)
{
    while (matched != NO_ID && !continues_match(chain, matched, function))
        matched = chain->fallback[matched];
    return matched == NO_ID ? 0 : matched + 1;
}

static struct chain chain_make(const id_vec *path)
{
    const struct chain chain = {path, ids_unset(path->count + 1)};
    uint32_t border = NO_ID;
    for (uint32_t matched = 1; matched <= path->count; matched++) {
        border = extend_match(&chain, border, call_at(&chain, matched - 1));

        /* Passing over what would fail in the same way keeps each step of the search short. */
        const bool fails_alike = continues_match(&chain, matched, call_at(&chain, border));
        chain.fallback[matched] = fails_alike ? chain.fallback[border] : border;
    }
    return chain;
}

static void flag_inverted_row(const struct tree *tree, const id_vec *path, bool *flags)
{
    struct match {
        node_id node;
        uint32_t length;
    };
    VEC(struct match) above = {0}; /* the callers at which any of the chain matches */
    const struct chain chain = chain_make(path);

    for (node_id node = tree->first; node < tree->limit; node++) {
        while (above.count && tree->end[vec_last(&above)->node] <= node)
            above.count--;

        uint32_t length = 0;
        if (above.count && vec_last(&above)->node == tree_parent(tree, node))
            length = vec_last(&above)->length;

        length = extend_match(&chain, length, tree->function[node]);
        if (length)
            vec_push(&above, (struct match){node, length});
        if (length == path->count)
            flags[node + 1] = true;
    }

    free(chain.fallback);
    vec_free(&above);
}

bool *nodes_of_row(const struct tree *tree, enum view view, const id_vec *path)
{
    assert(path->count > 0);
    bool *flags = no_nodes(tree);
    if (view == VIEW_TREE) {
        flag_tree_row(tree, path, flags);
    } else if (view == VIEW_INVERTED) {
        flag_inverted_row(tree, path, flags);
    } else {
        for (node_id node = tree->first; node < tree->limit;)
            node = tree->function[node] == path->at[0] ? flag_subtree(tree, node, flags) : node + 1;
    }
    return flags;
}

bool *nodes_under_functions(const struct tree *tree, const bool *functions, size_t count)
{
    bool *flags = no_nodes(tree);
    for (node_id node = tree->first; node < tree->limit;) {
        const function_id function = tree->function[node];
        node = function < count && functions[function] ? flag_subtree(tree, node, flags) : node + 1;
    }
    return flags;
}
