/* How line_costs.h packs a cost, for a reader that adds millions and cannot afford a call for each.
 *
 * A packed cost is one byte, which holds the number of its values and these flags, and then numbers
 * of seven bits to the byte: its entry and its line where they are new, its address, its values. */
#ifndef MODEL_LINE_PACKER_H
#define MODEL_LINE_PACKER_H

#include "base/packed_number.h"
#include "model/line_costs.h"

#include <assert.h>

enum { NEW_ENTRY = 0x40, NEW_LINE = 0x80 };
_Static_assert((int)METRIC_LIMIT < (int)NEW_ENTRY, "the number of values fits below the flags");

/* As line_costs_add(), given the entry that the cost shares with others: that of an earlier one is
 * in `costs->last`. */
static inline void line_costs_pack(struct line_costs *costs, struct line_position next,
                                   const int64_t *values, metric_id value_count)
{
    assert(value_count <= costs->metric_count);
    while (value_count > 0 && values[value_count - 1] == 0)
        value_count--;

    char *const start = buffer_room(&costs->packed, 1 + (3 + value_count) * LONGEST_PACKED_NUMBER);
    char *to = start + 1;
    unsigned first_byte = value_count;

    struct line_position *last = &costs->last;
    if (next.entry != last->entry) {
        first_byte |= NEW_ENTRY;
        to = pack_number(to, (uint64_t)next.entry - last->entry);
        last->entry = next.entry;
    }
    if (next.line != last->line) {
        first_byte |= NEW_LINE;
        to = pack_number(to, (uint64_t)next.line - last->line);
        last->line = next.line;
    }
    to = pack_number(to, next.address - last->address);
    last->address = next.address;

    for (metric_id metric = 0; metric < value_count; metric++)
        to = pack_number(to, (uint64_t)values[metric]);

    *start = (char)first_byte;
    costs->packed.count += (size_t)(to - start);
}

#endif
