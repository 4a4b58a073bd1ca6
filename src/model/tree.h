/* A call tree as parallel arrays in preorder.
 *
 *     main     self 1      node           0     1      2     3
 *       parse  self 2      function       main  parse  lex   draw
 *         lex  self 4      parent         -     0      1     0
 *       draw   self 8      end            4     3      3     4        n's subtree is [n, end[n])
 *                          running_cost   0     1      3     7     15
 *
 * So the self cost of parse is 3 - 1, and its total is 7 - 1. */
#ifndef MODEL_TREE_H
#define MODEL_TREE_H

#include "model/functions.h"
#include "model/metric.h"

typedef uint32_t node_id;

/* The parent of a top row. It can bear cost, from stacks with no frame, but it is not a node. */
#define TREE_ROOT NO_ID

enum { DEPTH_LIMIT = 1000000, NODE_LIMIT = 500000000 };

/* The tree is the nodes [first, limit). A zoom narrows that range and shares the arrays. */
struct tree {
    node_id first, limit;
    function_id *function;
    node_id *parent; /* read it through tree_parent() */
    node_id *end;
    int64_t *running_cost[COLUMN_LIMIT]; /* the sum of the self costs of all earlier nodes */
    int64_t
        *running_magnitude[COLUMN_LIMIT]; /* the same of their sizes; only if some are negative */
    int64_t root_cost[COLUMN_LIMIT];
};

static inline int64_t tree_self(const struct tree *tree, metric_id metric, node_id node)
{
    const int64_t *running = tree->running_cost[metric];
    return running[node + 1] - running[node];
}

/* Nodes are in preorder, so a subtree is the range [node, end[node]). */
static inline int64_t tree_total(const struct tree *tree, metric_id metric, node_id node)
{
    const int64_t *running = tree->running_cost[metric];
    return running[tree->end[node]] - running[node];
}

/* Of the nodes [from, to): their total, but with no cost cancelling another. */
static inline int64_t tree_magnitude(const struct tree *tree, metric_id metric, node_id from,
                                     node_id to)
{
    const int64_t *running = tree->running_magnitude[metric] ? tree->running_magnitude[metric]
                                                             : tree->running_cost[metric];
    return running[to] - running[from];
}

static inline int64_t tree_grand_total(const struct tree *tree, metric_id metric)
{
    const int64_t *running = tree->running_cost[metric];
    return running[tree->limit] - running[tree->first] + tree->root_cost[metric];
}

static inline node_id tree_parent(const struct tree *tree, node_id node)
{
    return tree->parent[node] < tree->first ? TREE_ROOT : tree->parent[node];
}

/* The children of `parent`, which may be TREE_ROOT, are:
 *     for (c = tree_first_child(t, parent); c < tree_children_end(t, parent); c = t->end[c]) */
static inline node_id tree_first_child(const struct tree *tree, node_id parent)
{
    return parent == TREE_ROOT ? tree->first : parent + 1;
}

static inline node_id tree_children_end(const struct tree *tree, node_id parent)
{
    return parent == TREE_ROOT ? tree->limit : tree->end[parent];
}

/* For a loop over the nodes in order: turns the path to the node before into the path to `node`,
 * top row first. Returns how many leading steps stayed, which is the node's depth. */
static inline size_t tree_advance_path(const struct tree *tree, id_vec *path, node_id node)
{
    while (path->count && tree->end[*vec_last(path)] <= node)
        path->count--;
    return vec_push(path, node);
}

/* The same for nodes in any order, and for TREE_ROOT, whose path is empty. It too returns how many
 * steps stayed. */
static inline size_t tree_move_path(const struct tree *tree, id_vec *path, node_id node)
{
    while (path->count && !(*vec_last(path) <= node && node < tree->end[*vec_last(path)]))
        path->count--;

    const size_t stayed = path->count;
    const node_id shared = stayed ? *vec_last(path) : TREE_ROOT;
    for (; node != shared; node = tree_parent(tree, node))
        vec_push(path, node);

    for (size_t low = stayed, high = path->count; low + 1 < high; low++, high--) {
        const node_id inner = path->at[low];
        path->at[low] = path->at[high - 1];
        path->at[high - 1] = inner;
    }
    return stayed;
}

#endif
