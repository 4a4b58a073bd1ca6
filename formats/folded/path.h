/* The frames of "a;b;c". */
#ifndef FORMATS_FOLDED_PATH_H
#define FORMATS_FOLDED_PATH_H

#include "base/text.h"

/* Removes the first frame and its separator. The "; " of a Rust array, "[u8; 32]", is none. */
struct text folded_take_frame(struct text *stack);
struct text folded_last_frame(struct text stack);

#endif
