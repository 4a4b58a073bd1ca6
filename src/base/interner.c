#include "base/interner.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline __attribute__((flatten)) uint32_t hash_of(struct text text)
{
    return (uint32_t)XXH3_64bits(text.length ? text.at : "", text.length);
}

static inline struct text text_in(const struct interner_slot *slot)
{
    struct text text = {slot->string, 0};
    memcpy(&text.length, text.at - sizeof text.length, sizeof text.length);
    return text;
}

static inline struct interner_slot *probe(const struct interner *interner, struct text text,
                                          uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct interner_slot *slot = &interner->slots[i & (interner->capacity - 1)];
        if (!slot->string || (slot->hash == hash && text_equal(text_in(slot), text)))
            return slot;
    }
}

static void grow(struct interner *interner)
{
    const size_t capacity = interner->capacity ? interner->capacity * 2 : 256;

    /* A fresh page that is read before it is written faults twice, and interrupts the other cores.
     * Clearing it here saves 20 ms of CPU time for a 100 MB LLVM text profile. */
    struct interner_slot *slots = memory_alloc(capacity, sizeof *slots);
    memset(slots, 0, capacity * sizeof *slots);

    for (size_t old = 0; old < interner->capacity; old++) {
        if (!interner->slots[old].string)
            continue;
        size_t i = interner->slots[old].hash & (capacity - 1);
        while (slots[i].string)
            i = (i + 1) & (capacity - 1);
        slots[i] = interner->slots[old];
    }

    free(interner->slots);
    interner->slots = slots;
    interner->capacity = capacity;
}

static __attribute__((noinline)) uint32_t insert(struct interner *interner, struct text text,
                                                 uint32_t hash)
{
    if (interner->texts.count * 2 >= interner->capacity)
        grow(interner);

    char *string =
        arena_take(&interner->arena, sizeof text.length + text.length + 1) + sizeof text.length;
    memcpy(string - sizeof text.length, &text.length, sizeof text.length);
    if (text.length)
        memcpy(string, text.at, text.length);
    string[text.length] = '\0';

    const uint32_t id = (uint32_t)vec_push(&interner->texts, (struct text){string, text.length});
    *probe(interner, text, hash) = (struct interner_slot){string, hash, id};
    return id;
}

static inline uint32_t find(const struct interner *interner, struct text text, uint32_t hash)
{
    if (interner->capacity == 0)
        return NO_ID;
    const struct interner_slot *slot = probe(interner, text, hash);
    return slot->string ? slot->id : NO_ID;
}

__attribute__((flatten)) uint32_t interner_hash(struct text text)
{
    return hash_of(text);
}

__attribute__((flatten)) uint32_t interner_add_hashed(struct interner *interner, struct text text,
                                                      uint32_t hash)
{
    const uint32_t id = find(interner, text, hash);
    return id != NO_ID ? id : insert(interner, text, hash);
}

/* With the hash inlined, 140 MB of folded stacks load about 2% sooner. */
__attribute__((flatten)) uint32_t interner_add(struct interner *interner, struct text text)
{
    return interner_add_hashed(interner, text, hash_of(text));
}

uint32_t interner_find(const struct interner *interner, struct text text)
{
    return find(interner, text, hash_of(text));
}

uint32_t interner_find_hashed(const struct interner *interner, struct text text, uint32_t hash)
{
    return find(interner, text, hash);
}

void interner_free(struct interner *interner)
{
    free(interner->texts.at);
    free(interner->slots);
    arena_free(&interner->arena);
    *interner = (struct interner){0};
}
