/* Austin's own forms of folded stacks: with several figures, or with lines as frames. */
#ifndef FORMATS_FOLDED_AUSTIN_H
#define FORMATS_FOLDED_AUSTIN_H

#include "formats/format.h"

/* False for Austin 3 with one figure, which is plain folded stacks. */
bool austin_detect(struct text head);
bool austin_read(struct load *load);

#endif
