#include "formats/perf/data/read_ahead.h"

#include "base/relay.h"

enum { BLOCKS = 4, STEP_BYTES = 1 << 20, LONGEST_RECORD = UINT16_MAX };

struct read_ahead {
    struct perf_part part;
    struct relay relay;
    struct buffer blocks[BLOCKS]; /* a ring */
    size_t requested;             /* the number of blocks so far */
};

static void read_block(void *context, size_t number)
{
    struct read_ahead *ahead = context;
    const struct section all = ahead->part.records;
    const uint64_t skipped = MIN((uint64_t)number * STEP_BYTES, all.size);
    const uint64_t size = MIN(all.size - skipped, STEP_BYTES + LONGEST_RECORD);

    struct buffer *block = &ahead->blocks[number % BLOCKS];
    block->count = 0;
    perf_read_section(ahead->part.descriptor, (struct section){all.offset + skipped, size}, block);
}

struct read_ahead *read_ahead_start(struct perf_part part)
{
    struct read_ahead *ahead = memory_zeroed(1, sizeof *ahead);
    ahead->part = part;
    relay_start(&ahead->relay, read_block, ahead);
    return ahead;
}

struct text read_ahead_at(struct read_ahead *ahead, uint64_t offset)
{
    const uint64_t skipped = offset - ahead->part.records.offset;
    const size_t number = (size_t)(skipped / STEP_BYTES);
    for (; ahead->requested < number + BLOCKS; ahead->requested++)
        relay_hand_over(&ahead->relay);
    relay_wait_for(&ahead->relay, number);

    const struct text block = buffer_text(&ahead->blocks[number % BLOCKS]);
    return text_after(block, MIN(skipped % STEP_BYTES, block.length));
}

void read_ahead_end(struct read_ahead *ahead)
{
    if (!ahead)
        return;

    relay_end(&ahead->relay);
    for (size_t i = 0; i < BLOCKS; i++)
        vec_free(&ahead->blocks[i]);
    free(ahead);
}
