#include "formats/ghc/eventlog/stacks.h"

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

void cost_centres_resolve(struct cost_centres *centres, struct text ids, struct logged_stack *stack)
{
    function_id *frame = stack->frames;
    *frame++ = centres->main;
    stack->is_cut = logged_ids_are_cut(ids);
    if (stack->is_cut)
        *frame++ = functions_add_named(centres->functions, TEXT("(stack cut at 255 frames)"));
    for (size_t level = 0; level < logged_id_count(ids); level++)
        *frame++ = cost_centres_find(centres, logged_id(ids, level));
    stack->depth = (size_t)(frame - stack->frames);
}
