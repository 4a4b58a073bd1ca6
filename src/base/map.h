/* A hash table from 64-bit keys to 32-bit ids. A zeroed map is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

#define NO_ID UINT32_MAX

struct map_slot {
    uint32_t key_high, key_low; /* two halves keep the slot at 12 bytes */
    uint32_t id;                /* NO_ID in a free slot */
};

struct map {
    struct map_slot *slots;
    size_t count;
    size_t capacity; /* a power of two */
};

static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline uint64_t map_hash(uint64_t key)
{
    const uint64_t hash = key * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> 32;
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline struct map_slot *map_probe(const struct map *map, uint64_t key)
{
    for (uint64_t hash = map_hash(key);; hash++) {
        struct map_slot *slot = &map->slots[hash & (map->capacity - 1)];
        if (slot->id == NO_ID || map_pair(slot->key_high, slot->key_low) == key)
            return slot;
    }
}

/* NO_ID if the key is absent. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->id : NO_ID;
}

/* Starts to fetch the slot of a key that is soon to be sought. gcc drops a call that only
 * prefetches, unless it is inlined early. */
static inline __attribute__((always_inline)) void map_expect(const struct map *map, uint64_t key)
{
    if (map->count)
        __builtin_prefetch(&map->slots[map_hash(key) & (map->capacity - 1)]);
}

/* Returns the id that `key` has, giving it `id` if it has none. */
uint32_t map_intern(struct map *map, uint64_t key, uint32_t id);
void map_set(struct map *map, uint64_t key, uint32_t id);
void map_free(struct map *map);

/* An array of `count` ids, all NO_ID, to be freed. */
uint32_t *ids_unset(size_t count);

#endif
