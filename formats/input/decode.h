/* Layers that undo compression and UTF-16, each chosen by its magic number. */
#ifndef FORMATS_INPUT_DECODE_H
#define FORMATS_INPUT_DECODE_H

#include "formats/input/input.h"

enum { MAGIC_BYTES = 4 };

bool needs_decoding(struct text magic);

/* Returns the input itself or a layer that owns it, positioned after any byte-order mark. */
struct input *decode_input(struct input *raw);

#endif
