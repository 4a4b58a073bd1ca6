/* What may have happened to a profile on its way here, so that it can no longer be read as it is.
 * Each function takes the first bytes of the input. */
#ifndef FORMATS_INPUT_MANGLED_H
#define FORMATS_INPUT_MANGLED_H

#include "base/buffer.h"

/* Names an archive or a compression that proftui cannot undo, and the command that can. NULL if
 * there is none. */
const char *mangled_packing(struct text head);

/* A reader of lines would take such a file for one long line. */
bool mangled_line_ends(struct text head);

/* Whether most lines have a terminal's colour codes. */
bool mangled_by_colour(struct text head);

/* The prefix that most lines have, such as a timestamp, as the first of them spells it; or an
 * empty text. If there is one, `unprefixed` gets the lines that have none. */
struct text mangled_prefix(struct text head, struct buffer *unprefixed);

#endif
