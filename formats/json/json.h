/* A pull cursor for JSON that is too large or too deep to hold: it walks bulk arrays, and hands
 * self-contained values to cJSON. It keeps no stack, so the reader tracks where it is.
 *
 * After a syntax error or the end of the input `failed` stays set and every call returns false. */
#ifndef FORMATS_JSON_JSON_H
#define FORMATS_JSON_JSON_H

#include "base/buffer.h"
#include "formats/format.h"
#include "formats/json/detect.h"
#include "formats/scan/decimal.h"
#include "formats/scan/scan.h"

#include <cJSON.h>

struct json {
    struct input *input;
    bool failed;
    struct buffer string;    /* holds a string that had escapes, or a key near the window's end */
    struct text unknown_key; /* the last for which json_next_known_key() gave `count` */
};

/* Places in messages are byte offsets from here on. */
void json_start(struct json *json, struct input *input);
/* The same at the document's first bracket, which may be below other text. */
void json_start_document(struct json *json, struct input *input);
void json_stop(struct json *json);

char json_peek_slowly(struct json *json);

/* It stops at the window's padding at the latest. */
static inline const char *json_skip_space(const char *at)
{
    if (__builtin_expect((unsigned char)*at > ' ', true))
        return at;
    while (json_is_space(*at))
        at++;
    return at;
}

/* The first byte of the next token, which is left unread; 0 at the end. */
static inline char json_peek(struct json *json)
{
    struct input *input = json->input;
    const char *at = json_skip_space(input->at);
    if (*at == '\0' || json->failed)
        return json_peek_slowly(json);

    input->at = at;
    return *at;
}

/* Takes the punctuation `token` if it comes next. */
static inline bool json_take(struct json *json, char token)
{
    if (json_peek(json) != token)
        return false;
    json->input->at++;
    return true;
}

static inline bool json_require(struct json *json, bool condition)
{
    json->failed |= !condition;
    return !json->failed;
}

/* Takes '{' or '[', or fails. */
static inline bool json_open(struct json *json, char bracket)
{
    return json_require(json, json_take(json, bracket));
}

/* Moves to the next item of an array. False once its ']' has been taken. */
static inline __attribute__((always_inline)) bool json_next_item(struct json *json)
{
    json_take(json, ',');
    return !json_take(json, ']') && json_require(json, json_peek(json) != '\0');
}

bool json_next_key_slowly(struct json *json, struct text *key);
int json_next_known_key_slowly(struct json *json, const struct text *keys, int count);

/* Moves to the next value of an object. False once its '}' has been taken. The key, like any
 * string, is valid until the cursor is next used. */
static inline bool json_next_key(struct json *json, struct text *key)
{
    /* Nearly every key is short and plain, and the window's padding makes it safe to look ahead. */
    const char *at = json->input->at;
    if (*at == ',')
        at++;
    at = json_skip_space(at);
    if (*at != '"' || json->failed)
        return json_next_key_slowly(json, key);

    at++;
    const uint64_t stops = find_in_block(at, '"') | find_in_block(at, '\\') | 1U << BLOCK_BYTES;
    const size_t length = (size_t)__builtin_ctzll(stops);
    if (at[length] != '"' || at[length + 1] != ':')
        return json_next_key_slowly(json, key);

    *key = (struct text){at, length};
    json->input->at = at + length + 2;
    return true;
}

#define JSON_KEY(name)                    \
    {                                     \
        "\"" name "\":", sizeof(name) + 2 \
    }

/* As json_next_key(), for a reader that knows its keys. It gives the index of the one that comes,
 * `count` for any other, and -1 at the object's end. Each key is a JSON_KEY().
 * Comparing with constants lets the processor run ahead, where it must wait for a search. */
static inline __attribute__((always_inline)) int
json_next_known_key(struct json *json, const struct text *keys, int count)
{
    const char *at = json->input->at;
    if (*at == ',')
        at++;
    at = json_skip_space(at);

#pragma GCC unroll 16
    for (int i = 0; i < count; i++) {
        if (memcmp(at, keys[i].at, keys[i].length) == 0 && !json->failed) {
            json->input->at = at + keys[i].length;
            return i;
        }
    }
    if (json_take(json, '}'))
        return -1;
    return json_next_known_key_slowly(json, keys, count);
}

static inline bool json_ends_token(char c)
{
    return c == ',' || c == '}' || c == ']' || json_is_space(c);
}

bool json_string(struct json *json, struct text *string);
bool json_integer_slowly(struct json *json, int64_t *value);
bool json_double(struct json *json, double *value);
bool json_decimal(struct json *json, struct decimal *value);
/* The number times 10^shift, rounded. It fails if that does not fit. */
bool json_scaled(struct json *json, int shift, int64_t *value);
/* Takes up to 15 digits if they are the whole of the next value; nearly all numbers are. */
static inline bool json_take_short_integer(struct json *json, int64_t *value)
{
    enum { MOST_DIGITS = 15 };
    const char *start = json_skip_space(json->input->at);

    uint64_t number = 0;
    const char *at = scan_digits(start, &number);
    if (at == start || at - start > MOST_DIGITS || !json_ends_token(*at) || json->failed)
        return false;

    json->input->at = at;
    *value = (int64_t)number;
    return true;
}

/* For the string value that was last taken. */
static inline bool json_had_escapes(const struct json *json, struct text string)
{
    return text_end(string) + 1 != json->input->at;
}

/* Takes the next value if it is a string that is spelled as `plain`, which has no escapes. */
static inline bool json_take_plain_string(struct json *json, struct text plain)
{
    if (json_peek(json) != '"')
        return false;

    const struct text rest = text_after(input_unread(json->input), 1);
    if (rest.length <= plain.length || rest.at[plain.length] != '"' ||
        !text_has_prefix(rest, plain))
        return false;
    json->input->at = rest.at + plain.length + 1;
    return true;
}

/* Exact over all 64 bits. A fraction or exponent is taken if the value is whole. */
static inline bool json_integer(struct json *json, int64_t *value)
{
    return json_take_short_integer(json, value) || json_integer_slowly(json, value);
}

/* Replaces the buffer's contents with a string, or with nothing for a null. */
bool json_string_into(struct json *json, struct buffer *buffer);
bool json_skip(struct json *json);

/* Takes a null if one comes next. */
static inline bool json_take_null(struct json *json)
{
    return json_peek(json) == 'n' && json_skip(json);
}

/* For a value that is of use only if it has the usual type. Each skips any other, and is false. */
static inline bool json_string_if_any(struct json *json, struct text *string)
{
    if (json_peek(json) == '"')
        return json_string(json, string);
    json_skip(json);
    return false;
}

static inline bool json_open_if_any(struct json *json, char bracket)
{
    if (json_take(json, bracket))
        return true;
    json_skip(json);
    return false;
}

static inline bool json_at_number(struct json *json)
{
    const char first = json_peek(json);
    return is_digit(first) || first == '-';
}

/* The text of the next value, which is left unread. */
bool json_extent(struct json *json, struct text *value);
/* The next value, to be given to cJSON_Delete(); NULL on failure. */
cJSON *json_value(struct json *json);

/* What went wrong, for a message: "the JSON is cut off" or "the JSON is malformed". */
const char *json_trouble(const struct json *json);

/* Warns if the JSON went wrong, or if a second document follows it. */
void json_warn_at_end(struct json *json, struct load *load);

#endif
