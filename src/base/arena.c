#include "base/arena.h"

enum { FIRST_BLOCK_BYTES = 16 << 10, MOST_DOUBLINGS = 9 };

struct text arena_keep(struct arena *arena, struct text text)
{
    if (text.length == 0)
        return TEXT("");
    if (text.length >= arena->room) {
        const size_t usual = (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks.count, MOST_DOUBLINGS);
        arena->room = MAX(usual, text.length + 1);
        arena->next = memory_alloc(arena->room, 1);
        vec_push(&arena->blocks, arena->next);
    }
    char *copy = memcpy(arena->next, text.at, text.length);
    copy[text.length] = '\0';
    arena->next += text.length + 1;
    arena->room -= text.length + 1;
    return (struct text){copy, text.length};
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.at[i]);
    free(arena->blocks.at);
    *arena = (struct arena){0};
}
