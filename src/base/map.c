#include "base/map.h"

#include "base/memory.h"

#include <string.h>

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 64;
    map->slots = memory_alloc(map->capacity, sizeof *map->slots);
    memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].id != NO_ID)
            *map_probe(map, map_pair(old.slots[i].key_high, old.slots[i].key_low)) = old.slots[i];
    free(old.slots);
}

static struct map_slot *claim(struct map *map, uint64_t key, uint32_t id)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    struct map_slot *slot = map_probe(map, key);
    if (slot->id == NO_ID) {
        *slot = (struct map_slot){(uint32_t)(key >> 32), (uint32_t)key, id};
        map->count++;
    }
    return slot;
}

uint32_t map_intern(struct map *map, uint64_t key, uint32_t id)
{
    return claim(map, key, id)->id;
}

void map_set(struct map *map, uint64_t key, uint32_t id)
{
    claim(map, key, id)->id = id;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}

uint32_t *ids_unset(size_t count)
{
    return memset(memory_alloc(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}
