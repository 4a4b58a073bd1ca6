#include "base/vec.h"

#include <string.h>

void *vec_grown(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = MAX(MAX(wanted, *capacity * 2), 8);
    return memory_resize(items, *capacity, size);
}

void *vec_extended(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size)
{
    if (wanted <= *count)
        return items;
    if (wanted > *capacity)
        items = vec_grown(items, capacity, wanted, size);
    memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return items;
}

void ids_reverse(uint32_t *ids, size_t count)
{
    for (size_t first = 0, end = count; first + 1 < end; first++, end--) {
        const uint32_t id = ids[first];
        ids[first] = ids[end - 1];
        ids[end - 1] = id;
    }
}
