/* Calls that are listed in preorder, and then merged into a builder's nodes all at once.
 *
 *     call       0      1       2     3      4       5            main
 *     function   main   parse   lex   draw   parse   check          parse
 *     end        6      3       3     4      6       6                lex
 *     node       0      1       2     4      1       3                check
 *                                                                   draw
 *
 * A node takes all its calls together, so no child is searched for and the nodes come in preorder.
 * Where most calls make a new node, as in a compiler's trace or an LLVM profile, that is 30 ms
 * quicker than builder_child() for 700,000 calls. The tree is the same. */
#ifndef MODEL_CALL_LIST_H
#define MODEL_CALL_LIST_H

#include "model/builder.h"

struct call {
    function_id function;
    uint32_t end; /* the calls made from this one come before there */
    node_id node; /* once merged; meanwhile, the next call of the same node */
};

/* The calls of one function from one node, whose own node is still to be made. */
struct pending_node {
    node_id parent;
    function_id function;
    uint32_t first_call, last_call;
};

/* A zeroed list is empty. */
struct call_list {
    VEC(struct call) calls;
    id_vec path;                      /* the calls of call_list_enter() that have no end yet */
    VEC(struct pending_node) pending; /* a stack, with the next one on top */
    id_vec latest_pending;            /* by function: where in `pending` it was last put */
};

/* For a caller that does not know the ends: gives the call of `function` that is made from the
 * outermost `depth` calls of the latest stack. */
uint32_t call_list_enter(struct call_list *list, size_t depth, function_id function);

/* Adds a call for each node of a tree, in order. Not together with call_list_enter(). */
void call_list_add_tree(struct call_list *list, const struct tree *tree);

/* Gives every call its node, with the outermost ones under `parent`. If the builder may hold any of
 * those nodes already, `searches` has them made by builder_child() and not builder_append(). */
void call_list_merge(struct call_list *list, struct builder *builder, node_id parent,
                     bool searches);

/* The builder's samples from `first` on were given to samples_add(), each with a call in place
 * of its node. After the merge, this moves them to their nodes and adds their costs there. */
void call_list_place_samples(const struct call_list *list, struct builder *builder, size_t first);

void call_list_free(struct call_list *list);

#endif
