/* Strings that never move and are freed together. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/text.h"
#include "base/vec.h"

struct arena {
    VEC(char *) blocks;
    char *next;
    size_t room;
};

char *arena_take(struct arena *arena, size_t bytes);
/* The copy has a NUL after it. */
struct text arena_keep(struct arena *arena, struct text text);
/* Takes over the strings of `other`, and leaves that empty. */
void arena_absorb(struct arena *arena, struct arena *other);
void arena_free(struct arena *arena);

#endif
