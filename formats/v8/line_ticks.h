/* The costs of source lines, from the "positionTicks" of a CPU profile's nodes. */
#ifndef FORMATS_V8_LINE_TICKS_H
#define FORMATS_V8_LINE_TICKS_H

#include "formats/v8/recording.h"
#include "model/builder.h"

/* Ticks are counted like "hitCount", which disagrees with the samples, so they only say how a
 * node's self cost is shared. The builder must have all its costs, and `place` gives its node for
 * each recorded one. */
void line_ticks_add(const struct v8_recording *recording, const node_id *place,
                    struct functions *functions, struct builder *builder);

#endif
