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
/* NO_ID if the string is absent. */
uint32_t interner_find(const struct interner *interner, struct text text);

/* Fetching for a few dozen strings before looking them up makes their cache misses overlap.
 * A 50 MB LLVM text profile loads in 205 ms with this, and in 220 ms without. */
enum { PREFETCH_LIMIT = 64 };
void interner_prefetch(const struct interner *interner, const struct text *texts, size_t count);

void interner_free(struct interner *interner);

#endif
