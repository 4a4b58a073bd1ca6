/* Long native names made to fit, for display only. */
#ifndef UI_WIDGETS_SHORT_NAME_H
#define UI_WIDGETS_SHORT_NAME_H

#include "base/buffer.h"

/* The name itself if it fits in `width` cells. Otherwise, in `out`, the name with its template
 * arguments and parameters folded, and then with as many leading qualifiers dropped as it takes. */
struct text short_name(struct buffer *out, struct text name, int width);

#endif
