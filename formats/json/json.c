#include "formats/json/json.h"

#include "base/arithmetic.h"

enum { LONGEST_NUMBER = 400 };

void json_start(struct json *json, struct input *input)
{
    *json = (struct json){.input = input};
    input->line = 0;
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
        while (json_is_space(*input->at))
            input->at++;
    } while (input->at == input->end && input_more(input));
    return *input->at;
}

static bool cut_off(struct json *json)
{
    json->input->at = json->input->end;
    return json_require(json, false);
}

/* From an opening quote `*length` bytes into the unread input, to just past the closing one. */
static inline bool measure_string(struct json *json, size_t *length, bool *has_escapes)
{
    struct input *input = json->input;
    for (size_t i = *length + 1;;) {
        while (input->at[i] != '"' && input->at[i] != '\\' && input->at[i] != '\0')
            i++;
        if (input->at[i] == '"') {
            *length = i + 1;
            return true;
        }
        const bool escape = input->at[i] == '\\';
        const bool was_there = input->at + i < input->end;
        if (!input_need(input, i + 1 + escape))
            return cut_off(json);
        *has_escapes |= escape;
        i += (size_t)was_there + escape;
    }
}

static bool unescape(struct json *json, struct text quoted, struct text *string)
{
    cJSON *item = cJSON_ParseWithLength(quoted.at, quoted.length);
    json->string.count = 0;
    /* cJSON refuses half a surrogate pair, which V8 can write: such a name keeps its escapes. */
    buffer_add(&json->string, cJSON_IsString(item)
                                  ? text_of(item->valuestring)
                                  : (struct text){quoted.at + 1, quoted.length - 2});
    cJSON_Delete(item);
    *string = buffer_text(&json->string);
    return true;
}

static inline bool take_string(struct json *json, struct text *string)
{
    size_t length = 0;
    bool has_escapes = false;
    if (!json_require(json, json_peek(json) == '"') || !measure_string(json, &length, &has_escapes))
        return false;
    const struct text quoted = {json->input->at, length};
    json->input->at += length;
    *string = (struct text){quoted.at + 1, length - 2};
    return !has_escapes || unescape(json, quoted, string);
}

bool json_string(struct json *json, struct text *string)
{
    return take_string(json, string);
}

bool json_next_key(struct json *json, struct text *key)
{
    json_take(json, ',');
    if (json_take(json, '}') || !take_string(json, key))
        return false;
    if (*json->input->at == ':') {
        json->input->at++;
        return true;
    }
    /* Looking further for the colon may move the window. */
    if (key->at != json->string.at) {
        json->string.count = 0;
        buffer_add(&json->string, *key);
        *key = buffer_text(&json->string);
    }
    return json_require(json, json_take(json, ':'));
}

static bool ends_token(char c)
{
    return c == ',' || c == '}' || c == ']' || json_is_space(c);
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
    while (length < token.length && !ends_token(token.at[length]))
        length++;
    /* Digits at the very end may be the start of a longer number. */
    if (length == token.length)
        return json->failed ? false : cut_off(json);
    token.length = length;
    if (!json_require(json, text_to_double(token, value)))
        return false;
    json->input->at += length;
    return true;
}

bool json_integer(struct json *json, int64_t *value)
{
    struct text rest = number_window(json);
    if (text_take_integer(&rest, value) && ends_token(*rest.at)) {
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
        return json->failed ? false : cut_off(json);
    if (!json_require(json, taken && ends_token(*rest.at)))
        return false;
    json->input->at = rest.at;
    return true;
}

bool json_take_null(struct json *json)
{
    return json_peek(json) == 'n' && json_skip(json);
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

/* Finds the end of the next value. Unless it is `kept`, what has been passed is let go. */
static bool measure_value(struct json *json, bool kept, size_t *length)
{
    struct input *input = json->input;
    const char first = json_peek(json);
    if (!json_require(json, first && !ends_token(first) && first != ':'))
        return false;
    const bool bare = first != '"' && first != '{' && first != '[';
    size_t i = 0, depth = 0;
    bool has_escapes = false;
    do {
        if (!kept) {
            input->at += i;
            i = 0;
        }
        if (!input_need(input, i + 1 + bare))
            return cut_off(json);
        const char c = input->at[i];
        if (c != '"')
            i++;
        else if (!measure_string(json, &i, &has_escapes))
            return false;
        depth += !bare && (c == '{' || c == '[');
        depth -= !bare && (c == '}' || c == ']');
    } while (bare ? !ends_token(input->at[i]) : depth > 0);
    *length = i;
    return true;
}

bool json_skip(struct json *json)
{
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
    return json->input->ended && json->input->at == json->input->end ? "the JSON is cut off"
                                                                     : "the JSON is malformed";
}

void json_warn_at_end(struct json *json, struct load *load)
{
    if (json->failed)
        load_warn(load, "%s here; only what comes before is kept", json_trouble(json));
    else if (json_peek(json) == '{')
        load_warn(load, "a second JSON document begins here, and is left out");
}
