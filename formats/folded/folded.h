/* Folded stacks: "root;child;leaf 123", or with two weights, a comparison. */
#ifndef FORMATS_FOLDED_FOLDED_H
#define FORMATS_FOLDED_FOLDED_H

#include "formats/format.h"

/* An export states its total, as "# proftui total (123)", so that a cut can be noticed. */
#define FOLDED_TOTAL_START "# proftui total ("

/* Ruby spells a singleton class "#<Class:Name>", and that may be the first frame. */
static inline bool folded_is_comment(struct text line)
{
    return text_starts(line, "#") && !text_starts(line, "#<");
}

bool folded_read(struct load *load);
bool folded_write(const struct export *export);

#endif
