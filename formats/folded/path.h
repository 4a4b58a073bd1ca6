/* Finds the node of "a;b;c", reading only the frames in which it differs from the stack before. */
#ifndef FORMATS_FOLDED_PATH_H
#define FORMATS_FOLDED_PATH_H

#include "model/builder.h"

struct folded_step {
    uint32_t end; /* the offset just past the frame's semicolon */
    node_id node;
};

/* A zeroed path is empty. It serves one builder. */
struct folded_path {
    struct buffer text; /* with a semicolon after every frame */
    VEC(struct folded_step) steps;
};

/* Empty frames are left out, so an empty stack gives TREE_ROOT. */
node_id folded_path_follow(struct folded_path *path, struct builder *builder, struct text stack);
void folded_path_free(struct folded_path *path);

#endif
