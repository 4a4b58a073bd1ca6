/* A borrowed run of bytes. Nothing here depends on the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    const char *at;
    size_t length;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})
/* The arguments for "%.*s", cut to a length that suits a message. */
#define TEXT_ARG(text) \
    (int)((text).length < 200 ? (text).length : 200), ((text).at ? (text).at : "")

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *from, const char *to)
{
    return (struct text){from, (size_t)(to - from)};
}

static inline const char *text_end(struct text text)
{
    return text.at + text.length;
}

static inline struct text text_after(struct text text, size_t skipped)
{
    return (struct text){text.at + skipped, text.length - skipped};
}

/* It is `b` that is often a literal, and with a constant length the compiler needs no call. */
static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length && (b.length == 0 || memcmp(a.at, b.at, b.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_has_prefix(struct text text, struct text prefix)
{
    return text.length >= prefix.length &&
           text_equal((struct text){text.at, prefix.length}, prefix);
}

static inline bool text_starts(struct text text, const char *prefix)
{
    return text_has_prefix(text, text_of(prefix));
}

static inline bool text_ends(struct text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length && text_is(text_after(text, text.length - length), suffix);
}

/* Removes `prefix` if it is there. */
static inline bool text_take(struct text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

/* Removes `suffix` if it is there. */
static inline bool text_drop(struct text *text, const char *suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool is_letter_or_digit(char c)
{
    return is_upper(c) || is_lower(c) || is_digit(c);
}

static inline bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline struct text text_trim_left(struct text text)
{
    while (text.length && is_blank(*text.at))
        text = text_after(text, 1);
    return text;
}

static inline struct text text_trim_right(struct text text)
{
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    return text;
}

static inline struct text text_trim(struct text text)
{
    return text_trim_left(text_trim_right(text));
}

/* Removes leading decimal digits. False, with `text` unchanged, for none or on overflow. Every
 * reader's integers come through here, but for the fast paths in formats/scan, which cite their
 * gain. */
static inline bool text_take_unsigned(struct text *text, uint64_t *value)
{
    enum { SAFE_DIGITS = 19 };
    uint64_t sum = 0;
    size_t i = 0;
    for (; i < text->length && is_digit(text->at[i]); i++) {
        const unsigned digit = (unsigned)(text->at[i] - '0');
        if (i >= SAFE_DIGITS && sum > (UINT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    if (i == 0)
        return false;

    *value = sum;
    *text = text_after(*text, i);
    return true;
}

/* The same with an optional minus sign. */
static inline bool text_take_integer(struct text *text, int64_t *value)
{
    struct text rest = *text;
    const bool negative = text_take(&rest, "-");
    uint64_t magnitude;
    if (!text_take_unsigned(&rest, &magnitude) || magnitude > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    *text = rest;
    return true;
}

/* True if the whole of `text` is one integer. */
static inline bool text_to_integer(struct text text, int64_t *value)
{
    return text_take_integer(&text, value) && text.length == 0;
}

/* True if the whole of `text` is one finite decimal number, with or without an exponent. */
bool text_to_double(struct text text, double *value);

/* Where `needle` first occurs, or NULL. */
const char *text_find(struct text text, const char *needle);
const char *text_find_last(struct text text, char byte);

/* Removes and returns the first run of non-blank bytes; it is empty when none is left. */
struct text text_take_word(struct text *text);
struct text text_take_last_word(struct text *text);

/* Removes and returns what precedes `separator` (all of it if there is none), and the separator. */
struct text text_take_until(struct text *text, char separator);

/* Removes one line and its LF or CRLF. False when `text` is empty. */
bool text_take_line(struct text *text, struct text *line);

int text_compare(struct text a, struct text b);

/* A NUL-terminated copy, to be freed. */
char *text_copy(struct text text);

#endif
