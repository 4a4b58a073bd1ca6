/* How a capability appears in labels and tracks. */
#ifndef FORMATS_GHC_EVENTLOG_CAPABILITIES_H
#define FORMATS_GHC_EVENTLOG_CAPABILITIES_H

#include "model/tracks.h"

/* capability=N. Its value is kept in `digits`. */
struct label capability_label(struct buffer *digits, uint32_t capability);

/* Moves the intervals of `gathered` to a new track. */
void capability_add_activity(struct tracks *tracks, uint32_t capability, enum activity_state state,
                             struct activity *gathered);

#endif
