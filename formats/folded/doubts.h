/* A title or a footer that ends in a number has the form of a stack with one frame. Such lines
 * are held back until the real stacks have been read, and are then judged against those. */
#ifndef FORMATS_FOLDED_DOUBTS_H
#define FORMATS_FOLDED_DOUBTS_H

#include "formats/folded/scan.h"
#include "formats/format.h"

struct doubtful_line {
    struct text text;
    uint64_t number;
    uint64_t stacks_above; /* of several frames */
};

/* A zeroed one is empty. */
struct doubts {
    VEC(struct doubtful_line) lines;
    struct arena arena;    /* their text */
    double held_weight;    /* of those lines */
    double sure_weight;    /* of all the others */
    double sure_magnitude; /* the same without their signs */
    uint64_t stacks;       /* of several frames */
    struct interner roots; /* of those stacks */
};

/* Looks at a line with a weight. True if it is held back, and must not be counted yet. */
bool doubts_hold(struct doubts *doubts, const struct folded_line *line, uint64_t number);

/* Leaves in `lines` those that are stacks after all, and warns of the others. */
void doubts_resolve(struct doubts *doubts, struct load *load);

void doubts_free(struct doubts *doubts);

#endif
