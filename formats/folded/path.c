#include "formats/folded/path.h"

#include "base/memory.h"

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

struct text folded_take_frame(struct text *stack)
{
    const char *separator = stack->length ? memchr(stack->at, ';', stack->length) : NULL;
    if (separator && text_starts(text_between(separator, text_end(*stack)), "; "))
        separator = find_separator_outside_brackets(*stack);

    const struct text frame = separator ? text_between(stack->at, separator) : *stack;
    *stack = text_after(*stack, MIN(frame.length + 1, stack->length));
    return frame;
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
