/* Sorting ids: by integer keys in linear time, or by name. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/text.h"

struct keyed {
    uint64_t key;
    uint32_t id;
};

/* Smallest key first; equal keys keep their order. */
void sort_keyed(struct keyed *items, size_t count);

struct named {
    struct text first, second;
    uint32_t id;
};

/* By the first text, then the second, then the id. False if it was cancelled, and they are then in
 * some other order. */
bool sort_named(struct named *items, size_t count);

/* A key that puts the smallest value first. */
static inline uint64_t key_ascending(int64_t value)
{
    return (uint64_t)value - (uint64_t)INT64_MIN;
}

/* A key that puts the largest value first. */
static inline uint64_t key_descending(int64_t value)
{
    return (uint64_t)INT64_MAX - (uint64_t)value;
}

#endif
