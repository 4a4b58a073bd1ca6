#include "symbols/build_id.h"

struct build_id build_id_of(struct text bytes)
{
    struct build_id id = {.size = (uint8_t)MIN(bytes.length, BUILD_ID_LIMIT)};
    if (id.size)
        memcpy(id.bytes, bytes.at, id.size);
    return id;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
    return memcmp(a->bytes, b->bytes, BUILD_ID_LIMIT) == 0;
}

void build_id_add_hex(struct buffer *out, const struct build_id *id)
{
    for (size_t i = 0; i < id->size; i++)
        buffer_printf(out, "%02x", id->bytes[i]);
}
