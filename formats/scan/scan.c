#include "formats/scan/scan.h"

#include "base/memory.h"

bool ends_in_line_number(struct text text)
{
    return take_last_digits(&text).length && text_ends(text, ":");
}

static bool take_sixtieths(struct text *word)
{
    if (take_last_digits(word).length != 2 || !text_ends(*word, ":"))
        return false;
    word->length--;
    return true;
}

bool is_time_of_day(struct text word)
{
    const bool has_seconds = take_sixtieths(&word);
    if (!has_seconds || !take_sixtieths(&word))
        return false;
    const size_t hour_digits = take_last_digits(&word).length;
    const bool follows_date = text_ends(word, "T") && is_digit(*word.at);
    return (hour_digits == 1 || hour_digits == 2) && (word.length == 0 || follows_date);
}

bool holds_time_of_day(struct text word)
{
    const size_t shortest = strlen("9:30:15");
    for (size_t length = shortest; length <= word.length; length++) {
        struct text start = {word.at, length};
        if (length < word.length && is_digit(word.at[length]))
            continue;

        const bool has_seconds = take_sixtieths(&start);
        if (has_seconds && take_sixtieths(&start) && take_last_digits(&start).length)
            return true;
    }
    return false;
}

struct text path_base_name(struct text path)
{
    const char *slash = text_find_last(path, '/');
    return slash ? text_between(slash + 1, text_end(path)) : path;
}

struct text path_take_step(struct text *path)
{
    size_t length = 0;
    while (length < path->length && path->at[length] != '/' && path->at[length] != '\\')
        length++;
    const struct text step = {path->at, length};
    *path = text_after(*path, MIN(length + 1, path->length));
    return step;
}
