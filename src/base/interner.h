/* Numbers distinct strings from 0, in order of first appearance. A zeroed interner is empty. */
#ifndef BASE_INTERNER_H
#define BASE_INTERNER_H

#include "base/arena.h"
#include "base/map.h"

/* The slot leads straight to the string, which has its length in front of it: a look-up then
 * misses the cache twice, and not three times. */
struct interner_slot {
    const char *string; /* NULL in a free slot */
    uint32_t hash;
    uint32_t id;
};

/* No longer than a line of an input may be. */
struct hashed_text {
    const char *at;
    uint32_t length;
    uint32_t hash;
};

static inline struct text hashed_text(struct hashed_text hashed)
{
    return (struct text){hashed.at, hashed.length};
}

struct interner {
    VEC(struct text) texts; /* by id; each is NUL-terminated and never moves */
    struct interner_slot *slots;
    size_t capacity;
    struct arena arena;
};

/* A new string gets the id `texts.count` had before the call. */
uint32_t interner_add(struct interner *interner, struct text text);
/* The same in two steps, of which any thread can take the first. */
uint32_t interner_hash(struct text text);
uint32_t interner_add_hashed(struct interner *interner, struct text text, uint32_t hash);

/* For a loop over texts: call it with those from the one in hand on, and each will find its slot
 * and its string in the cache. That saves a tenth of the processor time for 457 MB of perf's text.
 */
static inline __attribute__((always_inline)) void
interner_fetch_ahead(const struct interner *interner, const struct hashed_text *texts, size_t count)
{
    enum { STRING_AHEAD = 8, SLOT_AHEAD = 16 };
    if (count <= SLOT_AHEAD || interner->capacity == 0)
        return;

    const size_t mask = interner->capacity - 1;
    __builtin_prefetch(&interner->slots[texts[SLOT_AHEAD].hash & mask]);
    __builtin_prefetch(interner->slots[texts[STRING_AHEAD].hash & mask].string);
}

/* NO_ID if the string is absent. */
uint32_t interner_find(const struct interner *interner, struct text text);
uint32_t interner_find_hashed(const struct interner *interner, struct text text, uint32_t hash);

void interner_free(struct interner *interner);

#endif
