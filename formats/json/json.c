#include "formats/json/json.h"

#include "base/arithmetic.h"

enum { LONGEST_NUMBER = 400 };

void json_start(struct json *json, struct input *input)
{
    *json = (struct json){.input = input};
    input->line = 0;
}

void json_start_document(struct json *json, struct input *input)
{
    input->at = json_find_document(input_unread(input)).at;
    json_start(json, input);
}

void json_stop(struct json *json)
{
    vec_free(&json->string);
}

char json_peek_slowly(struct json *json)
{
    struct input *input = json->input;
    if (json->failed)
        return '\0';

    do {
        input->at = json_skip_space(input->at);
    } while (input->at == input->end && input_more(input));
    return *input->at;
}

static bool cut_off(struct json *json)
{
    /* After an earlier failure, the place of that one is kept for the message. */
    if (!json->failed)
        json->input->at = json->input->end;
    return json_require(json, false);
}

/* The next quote, backslash or NUL. The window's padding is the last. */
static inline const char *find_string_stop(const char *at)
{
    for (;; at += BLOCK_BYTES) {
        const uint64_t stops =
            find_in_block(at, '"') | find_in_block(at, '\\') | find_in_block(at, '\0');
        if (stops)
            return at + __builtin_ctzll(stops);
    }
}

/* From an opening quote `*length` bytes into the unread input, to just past the closing one. */
static inline bool measure_string(struct json *json, size_t *length, bool *has_escapes)
{
    struct input *input = json->input;
    for (size_t i = *length + 1;;) {
        i = (size_t)(find_string_stop(input->at + i) - input->at);
        if (input->at[i] == '"') {
            *length = i + 1;
            return true;
        }

        /* A NUL is the window's padding, or else a byte of the string. */
        if (input->at[i] == '\\') {
            *has_escapes = true;
            i += 2;
        } else if (input->at + i < input->end) {
            i++;
        }
        if (!input_need(input, i + 1))
            return cut_off(json);
    }
}

static struct text without_quotes(struct text quoted)
{
    return (struct text){quoted.at + 1, quoted.length - 2};
}

/* Copies a string out of the window, to where it lasts until the next one. */
static struct text keep(struct json *json, struct text string)
{
    json->string.count = 0;
    buffer_add(&json->string, string);
    return buffer_text(&json->string);
}

static struct text unescape(struct json *json, struct text quoted)
{
    /* cJSON refuses half a surrogate pair, which V8 can write: such a name keeps its escapes. */
    cJSON *item = cJSON_ParseWithLength(quoted.at, quoted.length);
    const struct text string =
        keep(json, cJSON_IsString(item) ? text_of(item->valuestring) : without_quotes(quoted));
    cJSON_Delete(item);
    return string;
}

static inline bool take_string(struct json *json, struct text *string)
{
    size_t length = 0;
    bool has_escapes = false;
    if (!json_require(json, json_peek(json) == '"') || !measure_string(json, &length, &has_escapes))
        return false;

    const struct text quoted = {json->input->at, length};
    json->input->at += length;
    *string = has_escapes ? unescape(json, quoted) : without_quotes(quoted);
    return true;
}

bool json_string(struct json *json, struct text *string)
{
    return take_string(json, string);
}

bool json_next_key_slowly(struct json *json, struct text *key)
{
    json_take(json, ',');
    if (json_take(json, '}') || !take_string(json, key))
        return false;
    if (*json->input->at == ':') {
        json->input->at++;
        return true;
    }

    /* Looking further for the colon may move the window. */
    if (key->at != json->string.at)
        *key = keep(json, *key);
    return json_require(json, json_take(json, ':'));
}

int json_next_known_key_slowly(struct json *json, const struct text *keys, int count)
{
    struct text key;
    if (!json_next_key(json, &key))
        return -1;

    for (int i = 0; i < count; i++)
        if (text_equal(key, (struct text){keys[i].at + 1, keys[i].length - 3}))
            return i;

    json->unknown_key = key;
    return count;
}

/* The unread input, holding the whole of a number that begins it. */
static inline struct text number_window(struct json *json)
{
    if (!json_peek(json))
        return TEXT("");
    input_need(json->input, LONGEST_NUMBER);
    return input_unread(json->input);
}

bool json_double(struct json *json, double *value)
{
    struct text token = number_window(json);
    size_t length = 0;
    while (length < token.length && !json_ends_token(token.at[length]))
        length++;

    /* Digits at the very end may be the start of a longer number. */
    if (length == token.length)
        return cut_off(json);

    token.length = length;
    if (!json_require(json, text_to_double(token, value)))
        return false;
    json->input->at += length;
    return true;
}

bool json_integer_slowly(struct json *json, int64_t *value)
{
    struct text rest = number_window(json);
    if (text_take_integer(&rest, value) && json_ends_token(*rest.at)) {
        json->input->at = rest.at;
        return true;
    }

    double real;
    return json_double(json, &real) &&
           json_require(json, round_to_integer(real, value) && (double)*value == real);
}

bool json_decimal(struct json *json, struct decimal *value)
{
    struct text rest = number_window(json);
    const bool taken = decimal_take(&rest, value);

    /* Digits at the very end may be the start of a longer number. */
    if (rest.length == 0)
        return cut_off(json);
    if (!json_require(json, taken && json_ends_token(*rest.at)))
        return false;
    json->input->at = rest.at;
    return true;
}

bool json_scaled(struct json *json, int shift, int64_t *value)
{
    int64_t whole;
    if (json_take_short_integer(json, &whole))
        return json_require(json, decimal_scale((struct decimal){whole, 0}, shift, value));

    struct decimal number;
    return json_decimal(json, &number) &&
           json_require(json, decimal_scale(number, shift, value) && *value != INT64_MIN);
}

bool json_string_into(struct json *json, struct buffer *buffer)
{
    struct text string = TEXT("");
    buffer->count = 0;
    if (!json_take_null(json) && !json_string(json, &string))
        return false;
    buffer_add(buffer, string);
    return true;
}

/* A number, true, false or null. */
static bool measure_bare_value(struct json *json, size_t *length)
{
    struct input *input = json->input;
    for (*length = 1; input_need(input, *length + 1); ++*length)
        if (json_ends_token(input->at[*length]))
            return true;
    return cut_off(json);
}

/* Finds the end of the next value. Unless it is `kept`, what has been passed is let go. */
static bool measure_value(struct json *json, bool kept, size_t *length)
{
    struct input *input = json->input;
    const char first = json_peek(json);
    if (!json_require(json, first && !json_ends_token(first) && first != ':'))
        return false;
    if (first != '"' && first != '{' && first != '[')
        return measure_bare_value(json, length);

    size_t i = 0, depth = 0;
    do {
        if (!kept) {
            input->at += i;
            i = 0;
        }
        if (!input_need(input, i + 1))
            return cut_off(json);

        const char c = input->at[i];
        bool has_escapes = false;
        if (c != '"')
            i++;
        else if (!measure_string(json, &i, &has_escapes))
            return false;

        if (c == '{' || c == '[')
            depth++;
        else if (c == '}' || c == ']')
            depth--;
    } while (depth > 0);

    *length = i;
    return true;
}

bool json_skip(struct json *json)
{
    int64_t number;
    if (json_take_short_integer(json, &number))
        return true;

    size_t length;
    if (!measure_value(json, false, &length))
        return false;
    json->input->at += length;
    return true;
}

bool json_extent(struct json *json, struct text *value)
{
    if (!measure_value(json, true, &value->length))
        return false;
    value->at = json->input->at;
    return true;
}

cJSON *json_value(struct json *json)
{
    struct text text;
    if (!json_extent(json, &text))
        return NULL;

    cJSON *value = cJSON_ParseWithLength(text.at, text.length);
    if (json_require(json, value != NULL))
        json->input->at += text.length;
    return value;
}

const char *json_trouble(const struct json *json)
{
    const bool at_end = json->input->ended && json->input->at == json->input->end;
    return at_end ? "the JSON is cut off" : "the JSON is malformed";
}

void json_warn_at_end(struct json *json, struct load *load)
{
    if (json->failed)
        load_warn(load, "%s here; only what comes before is kept", json_trouble(json));
    else if (json_peek(json) == '{')
        load_warn(load, "a second JSON document begins here, and is left out");
}
