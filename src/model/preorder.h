/* The builder's last step: from the order in which nodes were made to preorder. */
#ifndef MODEL_PREORDER_H
#define MODEL_PREORDER_H

#include "model/builder.h"

/* Siblings keep their order. Returns the end of each subtree, to be freed. If any node
 * moves, `*new_place` gets the new number of each, to be freed too. */
node_id *builder_put_in_preorder(struct builder *builder, node_id **new_place);

#endif
