#include "base/arena.h"

enum { FIRST_BLOCK_BYTES = 16 << 10, MOST_DOUBLINGS = 9 };

char *arena_take(struct arena *arena, size_t bytes)
{
    if (bytes > arena->room) {
        const size_t usual = (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks.count, MOST_DOUBLINGS);
        arena->room = MAX(usual, bytes);
        arena->next = memory_alloc(arena->room, 1);
        vec_push(&arena->blocks, arena->next);
    }
    arena->room -= bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

struct text arena_keep(struct arena *arena, struct text text)
{
    if (text.length == 0)
        return TEXT("");
    char *copy = memcpy(arena_take(arena, text.length + 1), text.at, text.length);
    copy[text.length] = '\0';
    return (struct text){copy, text.length};
}

void arena_absorb(struct arena *arena, struct arena *other)
{
    for (size_t i = 0; i < other->blocks.count; i++)
        vec_push(&arena->blocks, other->blocks.at[i]);
    other->blocks.count = 0;
    arena_free(other);
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.at[i]);
    free(arena->blocks.at);
    *arena = (struct arena){0};
}
