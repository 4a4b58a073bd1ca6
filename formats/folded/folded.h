/* Folded stacks: "root;child;leaf 123", or with two weights, a comparison. */
#ifndef FORMATS_FOLDED_FOLDED_H
#define FORMATS_FOLDED_FOLDED_H

#include "formats/format.h"

/* An export states its total, as "# proftui total (123)", so that a cut can be noticed. */
#define FOLDED_TOTAL_START "# proftui total ("

bool folded_read(struct load *load);
bool folded_write(const struct export *export);

#endif
