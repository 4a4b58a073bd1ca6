/* The costs of source lines, from the "positionTicks" of a CPU profile's nodes. */
#ifndef FORMATS_V8_LINE_TICKS_H
#define FORMATS_V8_LINE_TICKS_H

#include "formats/v8/recording.h"
#include "model/builder.h"

/* Ticks are counted like "hitCount", which disagrees with the samples, so they only say how a
 * node's self cost is shared. `place` gives the builder's node for each recorded one. */
void line_ticks_book(const struct v8_recording *recording, const node_id *place,
                     const struct builder *builder, struct file_lines *lines);

#endif
