#include "formats/ghc/eventlog/stacks.h"

enum { ID_BYTES = 4 };

void cost_centres_define(struct cost_centres *centres, struct bytes *payload)
{
    const uint64_t id = bytes_big_endian(payload, ID_BYTES);
    const struct text label = bytes_string(payload);
    const struct text module = bytes_string(payload);
    const struct text span = bytes_string(payload);
    if (!payload->failed)
        id_table_set(&centres->by_id, id,
                     functions_add_cost_centre(centres->functions, label, module, span));
}

struct text take_logged_ids(struct bytes *payload)
{
    return bytes_take(payload, bytes_big_endian(payload, 1) * ID_BYTES);
}

/* The ids are innermost first, and leave out MAIN. */
void cost_centres_resolve(struct cost_centres *centres, struct text ids, struct logged_stack *stack)
{
    function_id *frame = stack->frames;
    *frame++ = centres->main;
    stack->is_cut = ids.length == (size_t)LOGGED_DEPTH_LIMIT * ID_BYTES;
    if (stack->is_cut)
        *frame++ = functions_add_named(centres->functions, TEXT("(stack cut at 255 frames)"));
    for (size_t end = ids.length; end > 0; end -= ID_BYTES) {
        const unsigned char *byte = (const unsigned char *)ids.at + end - ID_BYTES;
        const uint32_t id = (uint32_t)byte[0] << 24 | (uint32_t)byte[1] << 16 |
                            (uint32_t)byte[2] << 8 | (uint32_t)byte[3];
        *frame++ = cost_centres_find(centres, id);
    }
    stack->depth = (size_t)(frame - stack->frames);
}
