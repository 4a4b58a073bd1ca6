#include "base/interner.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t hash_of(struct text text)
{
    return (uint32_t)XXH3_64bits(text.length ? text.at : "", text.length);
}

static inline struct interner_slot *probe(const struct interner *interner, struct text text,
                                          uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct interner_slot *slot = &interner->slots[i & (interner->capacity - 1)];
        if (slot->id == NO_ID ||
            (slot->hash == hash && text_equal(interner->texts.at[slot->id], text)))
            return slot;
    }
}

static void grow(struct interner *interner)
{
    const size_t capacity = interner->capacity ? interner->capacity * 2 : 256;
    struct interner_slot *slots = memory_alloc(capacity, sizeof *slots);
    memset(slots, 0xff, capacity * sizeof *slots);
    for (size_t old = 0; old < interner->capacity; old++) {
        if (interner->slots[old].id == NO_ID)
            continue;
        size_t i = interner->slots[old].hash & (capacity - 1);
        while (slots[i].id != NO_ID)
            i = (i + 1) & (capacity - 1);
        slots[i] = interner->slots[old];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->capacity = capacity;
}

uint32_t interner_add(struct interner *interner, struct text text)
{
    /* A sparse table costs little here and spares most look-ups a mispredicted second probe. */
    if (interner->texts.count * 4 >= interner->capacity)
        grow(interner);
    const uint32_t hash = hash_of(text);
    struct interner_slot *slot = probe(interner, text, hash);
    if (slot->id == NO_ID) {
        *slot = (struct interner_slot){hash, (uint32_t)interner->texts.count};
        vec_push(&interner->texts, arena_keep(&interner->arena, text));
    }
    return slot->id;
}

uint32_t interner_find(const struct interner *interner, struct text text)
{
    return interner->capacity ? probe(interner, text, hash_of(text))->id : NO_ID;
}

void interner_prefetch(const struct interner *interner, const struct text *texts, size_t count)
{
    const struct interner_slot *slots[PREFETCH_LIMIT];
    count = interner->capacity ? MIN(count, PREFETCH_LIMIT) : 0;
    for (size_t i = 0; i < count; i++) {
        slots[i] = &interner->slots[hash_of(texts[i]) & (interner->capacity - 1)];
        __builtin_prefetch(slots[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (slots[i]->id != NO_ID)
            __builtin_prefetch(&interner->texts.at[slots[i]->id]);
    for (size_t i = 0; i < count; i++) {
        if (slots[i]->id != NO_ID) {
            __builtin_prefetch(interner->texts.at[slots[i]->id].at);
            __builtin_prefetch(text_end(interner->texts.at[slots[i]->id]));
        }
    }
}

void interner_free(struct interner *interner)
{
    free(interner->texts.at);
    free(interner->slots);
    arena_free(&interner->arena);
    *interner = (struct interner){0};
}
