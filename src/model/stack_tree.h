/* Makes the tree of a reader that has first listed all its stacks, and whose every frame belongs to
 * one function. Sorting the stacks gives the nodes in preorder, so none is ever searched for or
 * moved, as they are with builder_stack(). */
#ifndef MODEL_STACK_TREE_H
#define MODEL_STACK_TREE_H

#include "model/builder.h"

/* The builder has no nodes yet, and its stacks were added with TREE_ROOT for a node. Each now gets
 * its own. If no frame has a line or an address, the samples then keep only their nodes. */
void stack_tree_build(struct builder *builder, const function_id *function_of_frame);

#endif
