/* Shapes of text that several formats have in common. */
#ifndef FORMATS_SCAN_SCAN_H
#define FORMATS_SCAN_SCAN_H

#include "base/text.h"

/* -1 for anything but a hexadecimal digit. */
static inline int hex_value(char c)
{
    if (is_digit(c))
        return c - '0';
    const int lower_case = c | 0x20;
    return lower_case >= 'a' && lower_case <= 'f' ? lower_case - 'a' + 10 : -1;
}

/* Returns what follows the digits at `at`, which must end before the memory does, as they do in the
 * input's window. More than 19 of them wrap around, so the caller counts them. Checking no lengths
 * loads a 29 MB callgrind file in 215 ms, against 232 ms with text_take_unsigned(). */
static inline const char *scan_digits(const char *at, uint64_t *value)
{
    uint64_t sum = 0;
    for (; is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');

    *value = sum;
    return at;
}

/* As text_take_unsigned(), for hexadecimal digits with no "0x". */
static inline bool take_hexadecimal(struct text *text, uint64_t *value)
{
    uint64_t sum = 0;
    size_t i = 0;
    for (; i < text->length && hex_value(text->at[i]) >= 0; i++) {
        if (sum > UINT64_MAX / 16)
            return false;
        sum = sum * 16 + (uint64_t)hex_value(text->at[i]);
    }
    if (i == 0)
        return false;

    *value = sum;
    *text = text_after(*text, i);
    return true;
}

/* Removes and returns the digits at the end; there may be none. */
static inline struct text take_last_digits(struct text *text)
{
    const char *const end = text_end(*text);
    while (text->length && is_digit(text->at[text->length - 1]))
        text->length--;
    return text_between(text_end(*text), end);
}

/* Removes a number in brackets, such as "(281)" for the brackets "()", if it is there. */
static inline bool take_bracketed_number(struct text *text, const char brackets[2],
                                         uint64_t *number)
{
    if (text->length == 0 || *text->at != brackets[0])
        return false;

    struct text rest = text_after(*text, 1);
    if (!text_take_unsigned(&rest, number) || rest.length == 0 || *rest.at != brackets[1])
        return false;
    *text = text_after(rest, 1);
    return true;
}

/* As "file.c:12" does. */
bool ends_in_line_number(struct text text);

/* As in "Last login: Mon 09:30:15" or "2027-01-02T09:30:15", which may stand above a profile. */
bool is_time_of_day(struct text word);
/* Whether "09:30:15" is anywhere in the word. */
bool holds_time_of_day(struct text word);

/* What follows the last slash. */
struct text path_base_name(struct text path);

/* Removes and returns the first folder or file of a path, which may be a Windows one. */
struct text path_take_step(struct text *path);

#endif
