/* Turns "a;b;c" into functions, reading only the frames in which it differs from the stack before.
 */
#ifndef FORMATS_FOLDED_PATH_H
#define FORMATS_FOLDED_PATH_H

#include "model/functions.h"

/* A zeroed path is empty. */
struct folded_path {
    struct buffer text; /* with a semicolon after every frame */
    id_vec frames;      /* outermost first, without any that is empty */
    id_vec ends;        /* for each of them, the offset just past its semicolon */
};

void folded_path_set(struct folded_path *path, struct functions *functions, struct text stack);
void folded_path_free(struct folded_path *path);

#endif
