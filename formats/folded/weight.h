/* The numbers that end a folded line, kept in decimal so that 0.1 and 0.2 make exactly 0.3. */
#ifndef FORMATS_FOLDED_WEIGHT_H
#define FORMATS_FOLDED_WEIGHT_H

#include "formats/scan/decimal.h"
#include "model/builder.h"

/* Removes the last word and the blanks before it, if that word is a number. */
bool weight_take_last(struct text *line, struct decimal *weight);
/* The line without it, if it has one. */
struct text folded_without_weight(struct text line);

/* A tree with one metric, whose decimals follow the weights that are added to it. */
struct weighted_tree {
    struct builder builder;
    struct metric metric;
    const char *estimate; /* why the metric is not exact, or NULL */
    uint64_t magnitude;   /* at least the sum of the costs without their signs */
    uint64_t weights;     /* how many were added */
};

void weighted_tree_start(struct weighted_tree *tree, struct functions *functions);
/* False on overflow. */
bool weighted_tree_add(struct weighted_tree *tree, node_id node, struct decimal weight);
struct profile *weighted_tree_finish(struct weighted_tree *tree, struct error *error);

#endif
