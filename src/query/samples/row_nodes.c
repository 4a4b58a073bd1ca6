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

static bool is_called_through(const struct tree *tree, node_id node, const id_vec *path)
{
    for (size_t i = 0; i < path->count; i++) {
        if (node == TREE_ROOT || tree->function[node] != path->at[i])
            return false;
        node = tree_parent(tree, node);
    }
    return true;
}

bool *nodes_of_row(const struct tree *tree, enum view view, const id_vec *path)
{
    assert(path->count > 0);
    bool *flags = no_nodes(tree);
    if (view == VIEW_TREE) {
        flag_tree_row(tree, path, flags);
    } else if (view == VIEW_INVERTED) {
        for (node_id node = tree->first; node < tree->limit; node++)
            flags[node + 1] = is_called_through(tree, node, path);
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
