/* perf names no source files, but the recorded program may still be there to ask. */
#ifndef FORMATS_PERF_SCRIPT_LOCATE_H
#define FORMATS_PERF_SCRIPT_LOCATE_H

#include "formats/format.h"

void perf_locate(struct buffer *location, const struct document *document,
                 const struct function *function);

#endif
