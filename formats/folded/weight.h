/* The numbers that end a folded line, kept in decimal so that 0.1 and 0.2 make exactly 0.3. */
#ifndef FORMATS_FOLDED_WEIGHT_H
#define FORMATS_FOLDED_WEIGHT_H

#include "formats/scan/decimal.h"
#include "model/builder.h"

/* Removes the last word and the blanks before it, if that word is a number. */
bool weight_take_last(struct text *line, struct decimal *weight);
/* The line without it, if it has one. */
struct text folded_without_weight(struct text line);

/* Adds to a builder's first metric, whose decimals follow the weights. False on overflow. */
bool weight_add(struct builder *builder, node_id node, struct decimal weight);

#endif
