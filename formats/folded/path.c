#include "formats/folded/path.h"

static size_t shared_length(struct text a, struct text b)
{
    const size_t most = MIN(a.length, b.length);
    size_t length = 0;
    while (length + sizeof(uint64_t) <= most &&
           memcmp(a.at + length, b.at + length, sizeof(uint64_t)) == 0)
        length += sizeof(uint64_t);
    while (length < most && a.at[length] == b.at[length])
        length++;
    return length;
}

void folded_path_set(struct folded_path *path, struct functions *functions, struct text stack)
{
    const size_t shared = shared_length(buffer_text(&path->text), stack);
    while (path->ends.count && *vec_last(&path->ends) > shared)
        path->ends.count--;
    path->frames.count = path->ends.count;
    path->text.count = shared;
    buffer_add(&path->text, text_after(stack, shared));
    buffer_add_byte(&path->text, ';');

    for (size_t next = path->ends.count ? *vec_last(&path->ends) : 0; next < stack.length;) {
        const char *start = path->text.at + next;
        const struct text name = text_between(start, memchr(start, ';', path->text.count - next));
        next += name.length + 1;
        if (name.length == 0)
            continue;
        vec_push(&path->frames, functions_add_named(functions, name));
        vec_push(&path->ends, (uint32_t)next);
    }
}

void folded_path_free(struct folded_path *path)
{
    vec_free(&path->text);
    vec_free(&path->frames);
    vec_free(&path->ends);
}
