/* Putting other functions in the place of a profile's own: their origins, or their rows in a
 * comparison. */
#ifndef QUERY_FILTER_RENAMING_H
#define QUERY_FILTER_RENAMING_H

#include "base/error.h"
#include "model/builder.h"

/* Both arrays are by function, for those that the table had when the renaming was made. */
struct renaming {
    uint32_t count;
    function_id *to; /* NO_ID for a function that the profile lacks */
    /* Whether a compiler split it off. A call between two parts of one function is no recursion,
     * so they make one frame. */
    bool *is_part;
};

/* Takes each function of the profile to its origin, which most functions are themselves. */
struct renaming renaming_to_origins(const struct profile *profile);

/* Whether a frame and its caller, which may be NO_ID, become one. */
static inline bool renaming_joins(const struct renaming *renaming, function_id caller,
                                  function_id callee)
{
    return caller != NO_ID && caller != callee &&
           (renaming->is_part[caller] || renaming->is_part[callee]) &&
           renaming->to[caller] == renaming->to[callee];
}

/* Finds or makes the node that `node` becomes, given the one that its parent became. */
static inline node_id renaming_place(const struct renaming *renaming, const struct tree *tree,
                                     node_id node, struct builder *builder, node_id new_parent)
{
    const node_id parent = tree_parent(tree, node);
    const function_id own = tree->function[node];
    if (parent != TREE_ROOT && renaming_joins(renaming, tree->function[parent], own))
        return new_parent;
    return builder_child(builder, new_parent, renaming->to[own]);
}

bool renaming_changes_anything(const struct renaming *renaming);
struct profile *renaming_apply(const struct renaming *renaming, struct profile *profile,
                               struct error *error);
void renaming_free(struct renaming *renaming);

#endif
