#include "formats/ghc/eventlog/capabilities.h"

struct label capability_label(struct buffer *digits, uint32_t capability)
{
    digits->count = 0;
    buffer_add_unsigned(digits, capability);
    return (struct label){LABEL_CAPABILITY, buffer_text(digits)};
}

void capability_add_activity(struct tracks *tracks, uint32_t capability, enum activity_state state,
                             struct activity *gathered)
{
    struct buffer digits = {0};
    const size_t index = tracks_add_activity(tracks, capability_label(&digits, capability), state);
    vec_free(&digits);

    struct activity *activity = &tracks->activities.at[index];
    activity->intervals = gathered->intervals;
    activity->total = gathered->total;
    *gathered = (struct activity){0};
}
