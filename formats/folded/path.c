#include "formats/folded/path.h"

#include "formats/scan/bytes.h"
#include "formats/scan/wide_scan.h"

#include <limits.h>

/* Where the first frame ends, for a stack whose first semicolon is followed by a blank. */
static const char *find_separator_outside_brackets(struct text stack)
{
    size_t open = 0;
    for (size_t i = 0; i < stack.length; i++) {
        if (stack.at[i] == '[')
            open++;
        else if (stack.at[i] == ']' && open)
            open--;
        else if (stack.at[i] == ';' && !(open && text_starts(text_after(stack, i), "; ")))
            return stack.at + i;
    }
    return NULL;
}

/* `separator` is the stack's first semicolon, or NULL. */
static inline struct text take_frame(struct text *stack, const char *separator)
{
    if (separator && text_starts(text_between(separator, text_end(*stack)), "; "))
        separator = find_separator_outside_brackets(*stack);

    const struct text frame = separator ? text_between(stack->at, separator) : *stack;
    *stack = text_after(*stack, MIN(frame.length + 1, stack->length));
    return frame;
}

struct text folded_take_frame(struct text *stack)
{
    return take_frame(stack, stack->length ? memchr(stack->at, ';', stack->length) : NULL);
}

struct text folded_last_frame(struct text stack)
{
    if (!text_find(stack, "; ")) {
        const char *separator = text_find_last(stack, ';');
        return separator ? text_between(separator + 1, text_end(stack)) : stack;
    }

    struct text frame = folded_take_frame(&stack);
    while (stack.length)
        frame = folded_take_frame(&stack);
    return text_between(frame.at, text_end(stack));
}

static inline uint64_t word_at(struct text text, size_t offset)
{
    struct bytes bytes = bytes_of((struct text){text.at + offset, sizeof(uint64_t)});
    return bytes_little_endian(&bytes, sizeof(uint64_t));
}

static size_t shared_length(struct text a, struct text b)
{
    const size_t most = MIN(a.length, b.length);
    size_t length = 0;
    for (; length + sizeof(uint64_t) <= most; length += sizeof(uint64_t)) {
        const uint64_t difference = word_at(a, length) ^ word_at(b, length);
        if (difference)
            return length + (size_t)__builtin_ctzll(difference) / CHAR_BIT;
    }

    while (length < most && a.at[length] == b.at[length])
        length++;
    return length;
}

void folded_path_set(struct folded_path *path, struct functions *functions, struct text stack)
{
    size_t shared = shared_length(buffer_text(&path->text), stack);
    /* A semicolon that ended a frame last time may be inside one, now that a blank follows it. */
    if (shared && text_starts(text_after(stack, shared), " "))
        shared--;

    while (path->ends.count && *vec_last(&path->ends) > shared)
        path->ends.count--;
    path->frames.count = path->ends.count;

    path->text.count = shared;
    buffer_add(&path->text, text_after(stack, shared));
    buffer_add_byte(&path->text, ';');

    /* The copy is split, as it can be padded for find_byte(). */
    memset(buffer_room(&path->text, STRIDE_BYTES), 0, STRIDE_BYTES);
    stack.at = path->text.at;

    struct text rest = text_after(stack, path->ends.count ? *vec_last(&path->ends) : 0);
    while (rest.length) {
        const struct text name = take_frame(&rest, find_byte(rest.at, text_end(rest), ';'));
        if (name.length == 0)
            continue;
        vec_push(&path->frames, functions_add_named(functions, name));
        vec_push(&path->ends, (uint32_t)(text_end(name) + 1 - stack.at));
    }
}

void folded_path_free(struct folded_path *path)
{
    vec_free(&path->text);
    vec_free(&path->frames);
    vec_free(&path->ends);
}
