/* From V8's recorded nodes to a call tree, and from its samples to ours. */
#ifndef FORMATS_V8_TREE_H
#define FORMATS_V8_TREE_H

#include "formats/scan/id_table.h"
#include "formats/scan/tally.h"
#include "formats/v8/recording.h"
#include "model/builder.h"

struct v8_tree {
    struct v8_recording *recording;
    struct builder *builder;
    struct id_table index_by_id;
    node_id *place; /* by recorded node */
    struct tally misplaced, missing, strays;
};

/* Adds the nodes to a builder, which may hold others already. */
void v8_tree_build(struct v8_tree *tree, struct v8_recording *recording, struct builder *builder);

/* The node that a sample names, or TREE_ROOT if there is none. */
node_id v8_tree_find(struct v8_tree *tree, int64_t id);

/* Each sample, of which there is at least one, must have a time. It lasts until the next, and the
 * last until the end. That goes to the builder's first metric, and a count to any second. Returns
 * how long they last together. */
int64_t v8_tree_add_samples(struct v8_tree *tree, struct v8_samples *samples, label_set labels);

/* Adds what each recorded node says of itself to the builder's first metric. */
void v8_tree_add_self_costs(const struct v8_tree *tree);

/* Warns of the nodes that had no place, and frees the tree. */
void v8_tree_finish(struct v8_tree *tree, struct load *load);

#endif
