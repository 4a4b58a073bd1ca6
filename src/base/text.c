#include "base/text.h"

#include "base/memory.h"

#include <math.h>

bool text_to_double(struct text text, double *value)
{
    char digits[400];
    if (text.length == 0 || text.length >= sizeof digits)
        return false;
    memcpy(digits, text.at, text.length);
    digits[text.length] = '\0';
    if (strspn(digits, "0123456789+-.eE") != text.length)
        return false;
    /* The program never sets LC_NUMERIC, so the decimal point is always a full stop. */
    char *end;
    *value = strtod(digits, &end);
    return *end == '\0' && isfinite(*value);
}

const char *text_find(struct text text, const char *needle)
{
    if (!*needle)
        return text.at;

    /* Detection mostly looks for what is not there, and memchr() is ten times as quick to say so:
     * that is 0.4 ms of the 3 ms that a small GHC report takes. */
    const char *first = text.length ? memchr(text.at, *needle, text.length) : NULL;
    return first ? memmem(first, (size_t)(text_end(text) - first), needle, strlen(needle)) : NULL;
}

const char *text_find_last(struct text text, char byte)
{
    for (size_t i = text.length; i-- > 0;)
        if (text.at[i] == byte)
            return text.at + i;
    return NULL;
}

struct text text_take_word(struct text *text)
{
    struct text word = text_trim_left(*text);
    size_t length = 0;
    while (length < word.length && !is_blank(word.at[length]))
        length++;
    *text = text_after(word, length);
    word.length = length;
    return word;
}

struct text text_take_last_word(struct text *text)
{
    const struct text trimmed = text_trim_right(*text);
    size_t start = trimmed.length;
    while (start > 0 && !is_blank(trimmed.at[start - 1]))
        start--;
    text->length = start;
    return text_after(trimmed, start);
}

struct text text_take_until(struct text *text, char separator)
{
    const char *found = text->length ? memchr(text->at, separator, text->length) : NULL;
    const struct text taken = found ? text_between(text->at, found) : *text;
    *text = text_after(*text, taken.length + (found != NULL));
    return taken;
}

bool text_take_line(struct text *text, struct text *line)
{
    if (text->length == 0)
        return false;
    *line = text_take_until(text, '\n');
    line->length -= text_ends(*line, "\r");
    return true;
}

int text_compare(struct text a, struct text b)
{
    const size_t shared = MIN(a.length, b.length);
    const int order = shared ? memcmp(a.at, b.at, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

char *text_copy(struct text text)
{
    char *copy = memory_alloc(text.length + 1, 1);
    if (text.length)
        memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    return copy;
}
