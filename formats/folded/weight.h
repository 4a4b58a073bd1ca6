/* The numbers that end a folded line, kept in decimal so that 0.1 and 0.2 make exactly 0.3. */
#ifndef FORMATS_FOLDED_WEIGHT_H
#define FORMATS_FOLDED_WEIGHT_H

#include "model/builder.h"

/* digits * 10^exponent */
struct weight {
    int64_t digits;
    int exponent;
};

/* Removes the last word and the blanks before it, if that word is a number. */
bool weight_take_last(struct text *line, struct weight *weight);

/* The nearest number of units of 10^-decimals. False if 64 bits cannot hold it. */
bool weight_in_units(struct weight weight, unsigned decimals, int64_t *units);

/* Adds to a builder's first metric, whose decimals follow the weights. False on overflow. */
bool weight_add(struct builder *builder, node_id node, struct weight weight);

#endif
