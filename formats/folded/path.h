/* Turns "a;b;c" into functions. */
#ifndef FORMATS_FOLDED_PATH_H
#define FORMATS_FOLDED_PATH_H

#include "model/functions.h"

/* Removes the first frame and its separator. The "; " of a Rust array, "[u8; 32]", is none. */
struct text folded_take_frame(struct text *stack);
struct text folded_last_frame(struct text stack);

/* The last stack, kept so that only the frames in which the next one differs are looked up.
 * A zeroed path is empty.
 *
 *     text    main;parse;lex;
 *     ends         5     11  15 */
struct folded_path {
    struct buffer text; /* with a semicolon after every frame */
    id_vec frames;      /* outermost first, without any that is empty */
    id_vec ends;        /* for each of them, the offset just past its semicolon */
};

void folded_path_set(struct folded_path *path, struct functions *functions, struct text stack);
void folded_path_free(struct folded_path *path);

#endif
