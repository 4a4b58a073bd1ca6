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
